package dev.payonce.gateway.infra.file;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;
import java.util.zip.ZipException;

/** A stream that reports how much of it has been read, and fails past an allowance. */
final class LimitedInputStream extends InputStream {
    /** Tables pack 10 to 100 times. Only a file made to waste time comes near the 1,000 that deflate can reach. */
    private static final int MAX_PACKING = 400;

    private static final long ALWAYS_ALLOWED_BYTES = 16 << 20;

    private final InputStream in;
    private final LongConsumer onRead;
    private final long allowance;
    private long count;
    private long renewedAt;

    LimitedInputStream(InputStream in, long allowance, LongConsumer onRead) {
        this.in = in;
        this.allowance = allowance;
        this.onRead = onRead;
    }

    static long mostUnpacked(long packedBytes) {
        return Math.clamp(packedBytes * MAX_PACKING, ALWAYS_ALLOWED_BYTES, InputFile.MAX_BYTES);
    }

    static ZipException tooLarge(long allowance) {
        return new ZipException("it grows past the limit of " + (allowance >> 20) + " MiB");
    }

    /** Counts the allowance afresh from here, and returns how much of it had been used. */
    long renew() {
        long used = count - renewedAt;
        renewedAt = count;
        return used;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int read = in.read(bytes, offset, length);
        count += Math.max(read, 0);
        if (count - renewedAt > allowance) {
            throw tooLarge(allowance);
        }
        onRead.accept(count);
        return read;
    }

    @Override
    public int available() throws IOException {
        return in.available();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
