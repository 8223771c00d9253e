package dev.payonce.gateway.infra.http;

import dev.payonce.gateway.infra.limit.Requester;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Timers;
import io.helidon.common.buffers.BufferData;
import io.helidon.common.buffers.DataReader;
import io.helidon.common.buffers.DataWriter;
import io.helidon.common.socket.PeerInfo;
import io.helidon.webserver.CloseConnectionException;
import io.helidon.webserver.ConnectionContext;
import io.helidon.webserver.ListenerContext;
import io.helidon.webserver.Router;
import io.helidon.webserver.ServerConnectionException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * One caller's connection, which counts the memory that its caller makes the node hold: a request that has not all
 * arrived, or an answer that has not all been read. Helidon reads and writes through it.
 */
final class MeteredConnection implements ConnectionContext, DataWriter {
    /** Helidon holds a whole chunk of a chunked body before it hands over any of it. */
    static final int MAX_CHUNK_BYTES = 16 << 20;

    /** A connection's own share of the heap covers this much, so an ordinary call touches no shared counter. */
    private static final int UNCOUNTED_BYTES = 10_000;

    /** More than a request's head and any body that is kept in memory. */
    private static final int WINDOW_BYTES = 128 << 10;

    /** What Helidon spends on keeping one piece that it has read, however small. */
    private static final int PIECE_BYTES = 64;

    private static final Duration TIME_TO_TELL = Duration.ofSeconds(1);

    enum State {
        /** It waits for its first request's line and headers. */
        NEW,
        /** It waits for a later request's. */
        IDLE,
        /** It waits for a request's body. */
        READING,
        WRITING,
        /** A GET that is not answered yet, such as one that waits for an outcome. It is safe to end. */
        WAITING,
        /** Any other request, which may be moving money and is never ended. */
        WORKING,
        CLOSED
    }

    /** Stands for the tenant of a connection whose last request showed no key. */
    record Anonymous(String address) {}

    /** @param ageNanos of the request, or of the pause between two */
    record Usage(
            MeteredConnection connection, Object tenant, State state, long bytes, long ageNanos, long silentNanos) {}

    private final ConnectionContext socket;
    private final Connections all;
    private final Anonymous anonymous;
    private final DataReader reader = DataReader.create(this::read);
    private final Thread thread = Thread.currentThread();

    // Guarded by this.
    private Object tenant;
    private State state = State.NEW;
    private boolean answered;
    private long requestNanos = System.nanoTime();
    private long progressNanos = requestNanos;
    private long countedBytes;

    // The connection's own thread's. The older bytes came before the current window.
    private long olderBytes;
    private long recentBytes;
    private long recentPieces;
    private long writtenBytes;
    private State awaiting = State.NEW;
    private boolean onlyReads;

    /** On the connection's own thread. */
    MeteredConnection(ConnectionContext socket, Connections all) {
        this.socket = socket;
        this.all = all;
        anonymous = new Anonymous(socket.remotePeer().host());
        tenant = anonymous;
    }

    synchronized Usage usage(long nowNanos) {
        return new Usage(this, tenant, state, countedBytes, nowNanos - requestNanos, nowNanos - progressNanos);
    }

    synchronized Object tenant() {
        return tenant;
    }

    synchronized void belongTo(Object owner) {
        tenant = owner;
    }

    void beginRequest(boolean isGet) {
        awaiting = State.READING;
        onlyReads = isGet;
        requireRoom(enter(isGet ? State.WAITING : State.WORKING, 0));
    }

    synchronized void endRequest(Requester requester) {
        tenant = requester.equals(Requester.ANONYMOUS) ? anonymous : requester.tenant();
        answered = false;
        requestNanos = System.nanoTime();
        awaiting = State.IDLE;
        onlyReads = false;
        olderBytes = recentBytes = recentPieces = writtenBytes = 0;
    }

    private byte @Nullable [] read() {
        if (recentBytes + recentPieces * PIECE_BYTES >= WINDOW_BYTES) {
            endWindow();
        }
        requireRoom(enter(awaiting, 0));
        byte[] bytes;
        try {
            bytes = socket.serverSocket().get();
        } catch (UncheckedIOException e) {
            throw new ServerConnectionException("The caller went away", e);
        }
        recentBytes += bytes == null ? 0 : bytes.length;
        recentPieces++;
        enter(onlyReads ? State.WAITING : State.WORKING, 0);
        return bytes;
    }

    /** A body that is passed on as it comes, to a file or to nothing, leaves only its last window in memory. */
    private void endWindow() {
        olderBytes = (reader.available() <= recentBytes ? 0 : olderBytes) + recentBytes + recentPieces * PIECE_BYTES;
        recentBytes = recentPieces = 0;
        if (olderBytes > MAX_CHUNK_BYTES + 4L * WINDOW_BYTES) {
            throw refuse(Problems.TOO_LARGE.refuse(
                    "body",
                    "One chunk of the body is longer than " + MAX_CHUNK_BYTES
                            + " bytes. Send smaller chunks, or a Content-Length."));
        }
        giveWay();
    }

    private void requireRoom(long bytes) {
        if (bytes > 0 && !all.hasRoomFor(tenant())) {
            throw refuse(Refusal.shed(ConnectionBudget.TOO_MANY_BYTES));
        }
    }

    private CloseConnectionException refuse(Refusal why) {
        write(BufferData.create(Problems.lastAnswer(why)));
        return new CloseConnectionException(why.code());
    }

    @Override
    public void write(BufferData buffer) {
        int bytes = buffer.available();
        // The buffer is a copy of the answer, which is held too.
        enter(State.WRITING, 2L * bytes);
        socket.dataWriter().write(buffer);
        enter(State.WORKING, 0);
        writtenBytes += bytes;
        if (writtenBytes >= WINDOW_BYTES) {
            writtenBytes = 0;
            giveWay();
        }
    }

    /** A caller who keeps the socket full never makes this thread wait, so it would keep its core. */
    @SuppressWarnings("ThreadPriorityCheck")
    private void giveWay() {
        Thread.yield();
        all.transfers.pass(tenant());
    }

    /** Returns the bytes that now count against the budget. */
    private synchronized long enter(State next, long answerBytes) {
        if (state == State.CLOSED) {
            throw new CloseConnectionException("The node has closed this connection");
        }
        state = next;
        answered |= next == State.WRITING;
        if (next == State.READING || next == State.WRITING) {
            progressNanos = System.nanoTime();
        }
        count(olderBytes + recentBytes + recentPieces * PIECE_BYTES + answerBytes - UNCOUNTED_BYTES);
        return countedBytes;
    }

    private void count(long bytes) {
        long change = Math.max(0, bytes) - countedBytes;
        if (change != 0) {
            countedBytes += change;
            all.held(change);
        }
    }

    /**
     * Closes it from another thread, unless it has gone on to other work since it was {@code seen}. A caller who is
     * waiting for an answer is told why.
     */
    synchronized void evict(State seen, Refusal why) {
        if (state != seen) {
            return;
        }
        state = State.CLOSED;
        if (seen == State.NEW || seen == State.IDLE || answered) {
            thread.interrupt();
            return;
        }
        // An interrupt closes the socket, which also ends a write that the caller does not take.
        Thread.startVirtualThread(() -> {
            try (var _ = Timers.after(TIME_TO_TELL, thread::interrupt)) {
                socket.dataWriter().writeNow(BufferData.create(Problems.lastAnswer(why)));
            } catch (UncheckedIOException _) {
                // The caller has gone already.
            } finally {
                thread.interrupt();
            }
        });
    }

    synchronized void release() {
        state = State.CLOSED;
        count(0);
    }

    @Override
    public void write(BufferData... buffers) {
        write(BufferData.create(buffers));
    }

    @Override
    public void writeNow(BufferData... buffers) {
        write(buffers);
    }

    /** Helidon sends only its {@code 100 Continue} this way, which is no answer yet. */
    @Override
    public void writeNow(BufferData buffer) {
        write(buffer);
        synchronized (this) {
            answered = false;
        }
    }

    @Override
    public DataWriter dataWriter() {
        return this;
    }

    @Override
    public DataReader dataReader() {
        return reader;
    }

    @Override
    public ListenerContext listenerContext() {
        return socket.listenerContext();
    }

    @Override
    public ExecutorService executor() {
        return socket.executor();
    }

    @Override
    public Router router() {
        return socket.router();
    }

    @Override
    public PeerInfo remotePeer() {
        return socket.remotePeer();
    }

    @Override
    public PeerInfo localPeer() {
        return socket.localPeer();
    }

    @Override
    public boolean isSecure() {
        return socket.isSecure();
    }

    @Override
    public String socketId() {
        return socket.socketId();
    }

    @Override
    public String childSocketId() {
        return socket.childSocketId();
    }
}
