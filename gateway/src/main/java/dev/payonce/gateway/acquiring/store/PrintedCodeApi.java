package dev.payonce.gateway.acquiring.store;

import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Produces;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.http.QrCodes;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import java.net.URI;

/** Where sales are made: stores, with their tills, tables and printed codes. */
@Tag("Stores")
public record PrintedCodeApi(Stores stores, URI publicUrl) {
    /**
     * Download a store's printed code as PNG. It is a QR code of `code_url`.
     *
     * @param storeNo The store whose code is drawn.
     */
    @Http("GET /v1/stores/{store_no}/code.png")
    @Allow({PAY, READ, MANAGE})
    @Produces(QrCodes.PNG)
    Download getStoreCodePng(MerchantId merchant, String storeNo) {
        return Download.inline(QrCodes.PNG, QrCodes.png(codeUrl(new PlaceId(merchant, storeNo, null))));
    }

    /**
     * Download a store's printed code as SVG. It is a QR code of `code_url`.
     *
     * @param storeNo The store whose code is drawn.
     */
    @Http("GET /v1/stores/{store_no}/code.svg")
    @Allow({PAY, READ, MANAGE})
    @Produces(QrCodes.SVG)
    Download getStoreCodeSvg(MerchantId merchant, String storeNo) {
        return Download.inline(QrCodes.SVG, QrCodes.svg(codeUrl(new PlaceId(merchant, storeNo, null))));
    }

    /**
     * Download a table's printed code as PNG. It is a QR code of `code_url`.
     *
     * @param storeNo The table's store.
     * @param terminalNo The table whose code is drawn.
     */
    @Http("GET /v1/stores/{store_no}/terminals/{terminal_no}/code.png")
    @Allow({PAY, READ, MANAGE})
    @Produces(QrCodes.PNG)
    Download getTerminalCodePng(MerchantId merchant, String storeNo, String terminalNo) {
        return Download.inline(QrCodes.PNG, QrCodes.png(codeUrl(new PlaceId(merchant, storeNo, terminalNo))));
    }

    /**
     * Download a table's printed code as SVG. It is a QR code of `code_url`.
     *
     * @param storeNo The table's store.
     * @param terminalNo The table whose code is drawn.
     */
    @Http("GET /v1/stores/{store_no}/terminals/{terminal_no}/code.svg")
    @Allow({PAY, READ, MANAGE})
    @Produces(QrCodes.SVG)
    Download getTerminalCodeSvg(MerchantId merchant, String storeNo, String terminalNo) {
        return Download.inline(QrCodes.SVG, QrCodes.svg(codeUrl(new PlaceId(merchant, storeNo, terminalNo))));
    }

    private String codeUrl(PlaceId id) {
        return publicUrl + stores.get(id).codePath().orElseThrow(() -> Refusal.notFound("printed code for a till"));
    }
}
