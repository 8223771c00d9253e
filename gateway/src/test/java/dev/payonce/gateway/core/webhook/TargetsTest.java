package dev.payonce.gateway.core.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.Refusal;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only literals are judged here: no name is looked up, and no connection is made. */
class TargetsTest {
    private static final Targets PRODUCTION = new Targets(List.of());

    static String[] special() {
        return """
                0.0.0.0 0.1.2.3 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 127.255.255.254 \
                169.254.0.1 169.254.255.255 172.16.0.0 172.31.255.255 192.0.0.1 192.0.2.1 192.168.0.1 198.18.0.1 \
                198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 \
                :: ::1 fe80::1 fec0::1 fc00::1 fd12::1 ff02::1 100::1 2001:db8::1 2001::1 2002:a00:1:: \
                ::ffff:127.0.0.1 ::ffff:a00:1 ::10.0.0.1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1""".split(" ", -1);
    }

    @ParameterizedTest
    @MethodSource("special")
    void specialAddressesAreRefused(String address) {
        assertThat(PRODUCTION.allows(InetAddress.ofLiteral(address))).isFalse();
    }

    static String[] neighbours() {
        return """
                9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 169.253.255.255 \
                169.255.0.0 172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 223.255.255.255 ::ffff:11.0.0.0 \
                2001:200:: 2400::1""".split(" ", -1);
    }

    @ParameterizedTest
    @MethodSource("neighbours")
    void theirPublicNeighboursAreAllowed(String address) {
        assertThat(PRODUCTION.allows(InetAddress.ofLiteral(address))).isTrue();
    }

    @Test
    void aMappedAddressThatKeepsItsSixteenBytesIsRefused() throws UnknownHostException {
        byte[] mapped = HexFormat.of().parseHex("00000000000000000000ffff7f000001");
        assertThat(PRODUCTION.allows(Inet6Address.getByAddress(null, mapped, 0)))
                .isFalse();
    }

    static String[] urls() {
        return """
                http://127.0.0.1/ https://LocalHost:8443/ http://2130706433/ http://127.1/ http://0/ \
                http://127.000.000.001/ http://0x7f.0.0.1/ http://[::1]/ http://[0:0:0:0:0:0:0:1]/ \
                http://[::ffff:127.0.0.1]/ http://[::FFFF:7F00:1]/ http://[fe80::1%251]/ http://%31%32%37.0.0.1/ \
                http://①②⑦.0.0.1/ http://shop.example@10.0.0.1/ http://10.0.0.1#@shop.example/ \
                http://10.0.0.1\\@shop.example/ http://user:word@shop.example/ http://shop.example:0/ \
                http://shop.example:65536/ ftp://shop.example/ file:///hook //shop.example/ http:///hook hook""".split(" ", -1);
    }

    @ParameterizedTest
    @MethodSource("urls")
    void aUrlThatCouldNeverBeDeliveredToIsRefusedHoweverItIsSpelled(String url) {
        assertThatThrownBy(() -> PRODUCTION.check(url))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith("url ");
    }

    @Test
    void aNameIsLeftToBeJudgedWhenItIsResolved() {
        assertThat(PRODUCTION.check("https://shop.example/茶?a=1")).hasToString("https://shop.example/%E8%8C%B6?a=1");
    }

    @Test
    void listingANetworkOpensThatNetworkAlone() {
        var targets = new Targets(List.of(Network.parse("10.1.0.0/17"), Network.parse("fd12::7")));
        assertThat(List.of("10.0.255.255", "10.1.0.0", "10.1.127.255", "10.1.128.0", "fd12::7", "fd12::6", "127.0.0.1"))
                .filteredOn(address -> targets.allows(InetAddress.ofLiteral(address)))
                .containsExactly("10.1.0.0", "10.1.127.255", "fd12::7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "shop.example", "10.0.0.0/33", "10.0.0.0/-1", "10.0.0.0/", "::/129"})
    void aMalformedNetworkIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Network.parse(text));
    }
}
