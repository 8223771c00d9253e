package dev.payonce.gateway.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.operations.audit.Audit;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Marks an integration test: once, after the last of its cases, the audit must hold over the shared database. */
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(Audited.Check.class)
public @interface Audited {
    final class Check implements BeforeAllCallback, AfterAllCallback {
        /** Virtual threads that waited for the stage to be set would pin the carriers that setting it needs. */
        @Override
        public void beforeAll(ExtensionContext context) {
            assertThat(Stage.FIRST.areas().infra.readiness.fault()).isEmpty();
        }

        @Override
        public void afterAll(ExtensionContext context) {
            over(Stage.FIRST);
        }

        static void over(Stage.Node node) {
            assertThat(new Audit(node.areas().infra.database).run())
                    .isNotEmpty()
                    .filteredOn(finding -> !finding.holds())
                    .isEmpty();
        }
    }
}
