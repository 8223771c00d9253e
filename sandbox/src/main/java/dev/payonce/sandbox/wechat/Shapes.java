package dev.payonce.sandbox.wechat;

import static dev.payonce.sandbox.wechat.Shape.ANYTHING;
import static dev.payonce.sandbox.wechat.Shape.FEN;
import static dev.payonce.sandbox.wechat.Shape.matching;
import static dev.payonce.sandbox.wechat.Shape.object;
import static dev.payonce.sandbox.wechat.Shape.optional;
import static dev.payonce.sandbox.wechat.Shape.required;
import static dev.payonce.sandbox.wechat.Shape.text;

import dev.payonce.sandbox.wechat.Shape.Field;
import dev.payonce.sandbox.wire.Urls;
import java.util.List;
import java.util.stream.Stream;

/** The bodies that WeChat Pay accepts. */
final class Shapes {
    static final Shape TRADE_NUMBER = matching("[0-9A-Za-z_*-]{6,32}");

    private static final Shape CNY = matching("CNY");
    private static final Shape NOTIFY_URL =
            text(url -> url.length() <= 255 && Urls.isWeb(url) && !url.contains("?"), "a URL without a query");
    private static final Field APP = required("appid", text(32));
    private static final Field MERCHANT = required("mchid", text(32));

    private static final List<Field> SALE = List.of(
            APP,
            MERCHANT,
            required("description", text(127)),
            required("out_trade_no", TRADE_NUMBER),
            required("amount", object(required("total", FEN), optional("currency", CNY))),
            optional("attach", text(128)),
            optional("goods_tag", text(32)),
            optional("support_fapiao", ANYTHING),
            optional("detail", ANYTHING),
            optional("settle_info", ANYTHING));

    private static final List<Field> SCENE = List.of(
            required("payer_client_ip", text(45)),
            optional("device_id", text(32)),
            optional(
                    "store_info",
                    object(
                            required("id", text(32)),
                            optional("name", text(256)),
                            optional("area_code", text(32)),
                            optional("address", text(512)))));

    private static final List<Field> ORDER = Stream.concat(
                    SALE.stream(),
                    Stream.of(
                            required("notify_url", NOTIFY_URL),
                            optional("time_expire", text(64)),
                            optional("limit_pay", ANYTHING),
                            optional("scene_info", object(SCENE))))
            .toList();

    static final Shape PAY_CODE = object(
            SALE,
            required("payer", object(required("auth_code", text(32)))),
            required(
                    "scene_info",
                    object(
                            optional("device_id", text(32)),
                            optional("device_ip", text(45)),
                            required("store_info", object(optional("id", text(32)), optional("out_id", text(64)))))));

    static final Shape NATIVE_OR_APP = object(ORDER);
    static final Shape JSAPI = object(ORDER, required("payer", object(required("openid", text(128)))));
    static final Shape H5 = object(
            ORDER,
            required(
                    "scene_info",
                    object(
                            SCENE,
                            required(
                                    "h5_info",
                                    object(
                                            required("type", text(32)),
                                            optional("app_name", text(64)),
                                            optional("app_url", text(128)),
                                            optional("bundle_id", text(128)),
                                            optional("package_name", text(128)))))));

    static final Shape CLOSE = object(MERCHANT);
    static final Shape REVERSE = object(APP, MERCHANT);

    static final Shape REFUND = object(
            optional("transaction_id", text(32)),
            optional("out_trade_no", TRADE_NUMBER),
            required("out_refund_no", matching("[0-9A-Za-z_|*@-]{1,64}")),
            optional("reason", text(80)),
            optional("notify_url", NOTIFY_URL),
            optional("funds_account", text(32)),
            optional("goods_detail", ANYTHING),
            required(
                    "amount",
                    object(
                            required("refund", FEN),
                            required("total", FEN),
                            required("currency", CNY),
                            optional("from", ANYTHING))));

    static final Shape TRANSFER = object(
            APP,
            required("out_bill_no", matching("[0-9A-Za-z]{1,32}")),
            required("transfer_scene_id", text(36)),
            required("openid", text(64)),
            optional("user_name", text(1024)),
            required("transfer_amount", FEN),
            required("transfer_remark", text(32)),
            optional("notify_url", NOTIFY_URL),
            optional("user_recv_perception", text(256)),
            required(
                    "transfer_scene_report_infos",
                    Shape.list(object(required("info_type", text(15)), required("info_content", text(32))))));

    private Shapes() {}
}
