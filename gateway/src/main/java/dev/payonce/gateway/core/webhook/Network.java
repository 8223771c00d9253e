package dev.payonce.gateway.core.webhook;

import java.math.BigInteger;
import java.net.InetAddress;

/** A range of addresses, such as {@code 10.0.0.0/8}. */
public record Network(InetAddress base, int prefixBits) {
    /** Reads CIDR notation, or a single address. No name is looked up. */
    public static Network parse(String text) {
        String[] parts = text.strip().split("/", 2);
        InetAddress base = InetAddress.ofLiteral(parts[0]);
        int width = base.getAddress().length * 8;
        int prefixBits = parts.length == 1 ? width : Integer.parseInt(parts[1]);
        if (prefixBits < 0 || prefixBits > width) {
            throw new IllegalArgumentException("The prefix of " + text + " must be from 0 to " + width);
        }
        return new Network(base, prefixBits);
    }

    boolean contains(InetAddress address) {
        byte[] ours = base.getAddress();
        byte[] theirs = address.getAddress();
        return ours.length == theirs.length
                && new BigInteger(1, ours).xor(new BigInteger(1, theirs)).bitLength() <= ours.length * 8 - prefixBits;
    }
}
