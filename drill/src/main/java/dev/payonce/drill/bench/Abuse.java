package dev.payonce.drill.bench;

import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** One way in which a merchant, a stranger or a bad row could weigh on the other merchants. */
record Abuse(String name, Preparation preparation) {
    interface Preparation {
        /** Sets up what the abuse needs, which is not timed, and returns the abuse itself. */
        Task prepare(Abuser abuser) throws IOException, InterruptedException;
    }

    static List<Abuse> all() {
        return Stream.of(MemoryAbuses.ALL, FileAbuses.ALL, Floods.ALL, RowAbuses.ALL)
                .flatMap(List::stream)
                .toList();
    }

    /** For the command line's help. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return all().stream().map(Abuse::name).iterator();
        }
    }
}
