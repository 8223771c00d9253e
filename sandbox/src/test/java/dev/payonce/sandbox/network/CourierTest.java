package dev.payonce.sandbox.network;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CourierTest {
    @ParameterizedTest
    @CsvSource({
        "http://127.0.0.1:8080/notify,true",
        "https://localhost/notify,true",
        "http://[::1]:8080/,true",
        "http://192.0.2.1/,false",
        "http://127.0.0.1.shop.invalid/,false",
        "http://127.0.0.1@shop.invalid/,false",
        "ftp://127.0.0.1/,false",
        "not a url,false"
    })
    void judgesAnAddressByItsTextAlone(String url, boolean loopback) {
        assertThat(Courier.reaches(url)).isEqualTo(loopback);
    }
}
