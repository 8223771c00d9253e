package dev.payonce.gateway.support;

import dev.payonce.gateway.infra.value.Provider;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test once for each outside provider. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
        value = Provider.class,
        names = {"WECHAT", "ALIPAY", "UNIONPAY"})
public @interface EveryProvider {}
