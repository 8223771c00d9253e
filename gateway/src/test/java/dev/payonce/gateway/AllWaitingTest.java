package dev.payonce.gateway;

import org.junit.jupiter.api.parallel.Execution;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.suite.api.SelectPackages;
import org.junit.platform.suite.api.Suite;

/**
 * The classes that mostly wait for timeouts, which are those marked {@link Execution}. Maven hands classes to its two
 * JVMs one at a time, so only as one suite can these do their waiting together.
 */
@Suite
@SelectPackages("dev.payonce.gateway")
public class AllWaitingTest {

    /** In a full run by Maven, each test runs either in the suite or by itself. */
    public static final class Once implements PostDiscoveryFilter {
        private final boolean fullRun = Boolean.getBoolean("payonce.forked") && System.getProperty("test") == null;

        @Override
        public FilterResult apply(TestDescriptor test) {
            return switch (test.getSource().orElse(null)) {
                case MethodSource method -> judge(test, method.getJavaClass());
                // Inside a suite, a parameterized class has no methods to filter until it runs.
                case ClassSource type -> judge(test, type.getJavaClass());
                case null, default -> FilterResult.included("not a test");
            };
        }

        private FilterResult judge(TestDescriptor test, Class<?> type) {
            boolean inSuite = test.getUniqueId().getSegments().stream()
                    .anyMatch(part -> part.getType().equals("suite"));
            boolean waits = AnnotationSupport.isAnnotated(type, Execution.class);
            return FilterResult.includedIf(inSuite ? waits : !(waits && fullRun));
        }
    }
}
