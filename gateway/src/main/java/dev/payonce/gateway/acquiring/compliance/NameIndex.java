package dev.payonce.gateway.acquiring.compliance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the listed names that a payer's name may be. One may be the other if, in any order, all of its words are among
 * the other's, and they are two or more or else the whole of both. Words count as the same when they are written
 * together or apart, or are long and one slip apart.
 */
final class NameIndex {
    static final int MAX_MATCHES = 20;

    private static final int MOST_JOINED = 3;
    /** Shorter words that are one letter apart, such as Zhang and Chang, are mostly different names. */
    private static final int SHORTEST_SLIPPED = 6;

    private static final int LONGEST_SLIPPED = 24;

    /** Neighbouring words run together, and which words they are, as bits. */
    private record Piece(String text, long words) {}

    /** One spelling of some of the payer's words. */
    private record Sought(long payerWords, long hash) {}

    /** {@code leftOver} counts the words of either name that the other lacks. */
    private record Match(int name, int leftOver) {}

    private final List<SanctionedName> names;
    private final int[] wordCounts;

    // A hash table in flat arrays, of 20 bytes for each piece of each name. As objects, a long list would fill the
    // heap.
    // A piece is known by a 64-bit hash. Entries count from 1, and each leads to the one before it in its bucket.
    private final int[] buckets;
    private final int[] earlier;
    private final long[] hashes;
    /** The name, then six bits for the piece's first word, and two for how many words it has. */
    private final int[] places;

    // For each name, the payer's words and its own that have found each other. All zero between searches.
    private final long[] payerFound;
    private final long[] listedFound;

    NameIndex(List<SanctionedName> names) {
        this.names = names;
        wordCounts = new int[names.size()];
        payerFound = new long[names.size()];
        listedFound = new long[names.size()];
        Arrays.setAll(
                wordCounts, name -> NameNormalizer.words(names.get(name).name()).size());
        int most = MOST_JOINED * IntStream.of(wordCounts).sum() + 1;
        buckets = new int[most];
        earlier = new int[most];
        hashes = new long[most];
        places = new int[most];
        int entry = 0;
        for (int name = 0; name < wordCounts.length; name++) {
            for (Piece piece : pieces(NameNormalizer.words(names.get(name).name()))) {
                long hash = hash(piece.text());
                hashes[++entry] = hash;
                places[entry] =
                        name << 8 | Long.numberOfTrailingZeros(piece.words()) << 2 | Long.bitCount(piece.words());
                earlier[entry] = buckets[bucket(hash)];
                buckets[bucket(hash)] = entry;
            }
        }
    }

    /** FNV-1a. */
    private static long hash(String piece) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < piece.length(); i++) {
            hash = (hash ^ piece.charAt(i)) * 0x100000001b3L;
        }
        return hash;
    }

    private int bucket(long hash) {
        return Math.floorMod(hash, buckets.length);
    }

    /** At most {@link #MAX_MATCHES}, those with the fewest words left over first. */
    List<SanctionedName> matches(String payer) {
        List<String> words = NameNormalizer.words(payer);
        List<Sought> sought = pieces(words).stream()
                .flatMap(piece -> spellings(piece).stream().map(spelling -> new Sought(piece.words(), hash(spelling))))
                .toList();
        return weigh(sought, words.size()).stream()
                .sorted(Comparator.comparingInt(Match::leftOver).thenComparingInt(Match::name))
                .limit(MAX_MATCHES)
                .map(match -> names.get(match.name()))
                .toList();
    }

    private synchronized List<Match> weigh(List<Sought> sought, int payerWords) {
        for (Sought piece : sought) {
            for (int entry = buckets[bucket(piece.hash())]; entry > 0; entry = earlier[entry]) {
                if (hashes[entry] == piece.hash()) {
                    int place = places[entry];
                    payerFound[place >>> 8] |= piece.payerWords();
                    listedFound[place >>> 8] |= ((1L << (place & 3)) - 1) << (place >>> 2 & 63);
                }
            }
        }
        var matches = new ArrayList<Match>();
        for (int name = 0; name < wordCounts.length; name++) {
            int ofPayer = Long.bitCount(payerFound[name]);
            int ofListed = Long.bitCount(listedFound[name]);
            int leftOver = payerWords - ofPayer + wordCounts[name] - ofListed;
            if (leftOver == 0
                    || (ofPayer > 1 && ofListed > 1 && (ofPayer == payerWords || ofListed == wordCounts[name]))) {
                matches.add(new Match(name, leftOver));
            }
        }
        Arrays.fill(payerFound, 0);
        Arrays.fill(listedFound, 0);
        return matches;
    }

    private static List<String> spellings(Piece piece) {
        String text = piece.text();
        if (Long.bitCount(piece.words()) > 1
                || text.length() < SHORTEST_SLIPPED - 1
                || text.length() > LONGEST_SLIPPED) {
            return List.of(text);
        }
        return Stream.concat(
                        Stream.of(text),
                        NameNormalizer.slips(text).stream()
                                .filter(slip -> !slip.equals(text)
                                        && Math.max(slip.length(), text.length()) >= SHORTEST_SLIPPED))
                .toList();
    }

    private static List<Piece> pieces(List<String> words) {
        var pieces = new ArrayList<Piece>();
        for (int from = 0; from < words.size(); from++) {
            for (int count = 1; count <= MOST_JOINED && from + count <= words.size(); count++) {
                pieces.add(new Piece(String.join("", words.subList(from, from + count)), ((1L << count) - 1) << from));
            }
        }
        return pieces;
    }
}
