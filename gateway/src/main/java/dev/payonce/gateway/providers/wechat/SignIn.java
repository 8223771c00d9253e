package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;

/** Learns the payer's openid, which an order inside WeChat needs. This is WeChat's own API, on hosts of its own. */
record SignIn(ConnectorConfig account, Credentials credentials) {
    /** Empty without an {@code app_secret}, as the code that came back could not be exchanged. */
    Optional<URI> url(URI back) {
        Credentials.App app = credentials.mainApp;
        return app.secret == null
                ? Optional.empty()
                : Optional.of(at(
                        "open.weixin.qq.com",
                        "/connect/oauth2/authorize?appid=" + app.id + "&redirect_uri=" + encode(back.toString())
                                + "&response_type=code&scope=snsapi_base#wechat_redirect"));
    }

    Optional<String> openid(Flow flow, String code) throws IOException {
        Credentials.App app = credentials.app(flow);
        if (app.secret == null) {
            return Optional.empty();
        }
        String exchange = flow == Flow.MINI_PROGRAM ? "/sns/jscode2session?js_code=" : "/sns/oauth2/access_token?code=";
        Reply reply = get(at(
                "api.weixin.qq.com",
                exchange + encode(code) + "&appid=" + app.id + "&secret=" + encode(app.secret)
                        + "&grant_type=authorization_code"));
        return Optional.ofNullable(reply.successful() ? Message.of(reply.body()).text("openid") : null);
    }

    // The URL holds the secret and a failure may quote the URL, so only the kind of failure is passed on.
    @SuppressWarnings("UnusedException")
    private Reply get(URI url) throws IOException {
        try {
            return account.wire().call("GET", url, Map.of(), new byte[0]);
        } catch (IOException e) {
            throw new IOException(
                    url.getHost() + " did not answer: " + e.getClass().getSimpleName());
        }
    }

    /** An account that points elsewhere than WeChat Pay, as at the sandbox, keeps its sign-ins there too. */
    private URI at(String host, String target) {
        boolean live = account.url().getHost().endsWith(".mch.weixin.qq.com");
        return (live ? URI.create("https://" + host) : account.url()).resolve(target);
    }

    private static String encode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }
}
