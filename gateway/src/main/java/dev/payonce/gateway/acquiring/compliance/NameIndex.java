package dev.payonce.gateway.acquiring.compliance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    /** The names in which one piece occurs, and as which of their words. Flat, since a common one is in thousands. */
    private static final class Occurrences {
        int size;
        int[] names = new int[1];
        long[] words = new long[1];

        void add(int name, long asWords) {
            if (size == names.length) {
                names = Arrays.copyOf(names, 2 * size);
                words = Arrays.copyOf(words, 2 * size);
            }
            names[size] = name;
            words[size++] = asWords;
        }
    }

    /** Where some of the payer's words occur. */
    private record Hit(long payerWords, Occurrences in) {}

    /** {@code leftOver} counts the words of either name that the other lacks. */
    private record Match(int name, int leftOver) {}

    private final List<SanctionedName> names;
    private final int[] wordCounts;
    private final Map<String, Occurrences> byPiece = new HashMap<>();

    // For each name, the payer's words and its own that have found each other. All zero between searches.
    private final long[] payerFound;
    private final long[] listedFound;

    NameIndex(List<SanctionedName> names) {
        this.names = names;
        wordCounts = new int[names.size()];
        payerFound = new long[names.size()];
        listedFound = new long[names.size()];
        for (int name = 0; name < wordCounts.length; name++) {
            List<String> words = NameNormalizer.words(names.get(name).name());
            wordCounts[name] = words.size();
            for (Piece piece : pieces(words)) {
                byPiece.computeIfAbsent(piece.text(), _ -> new Occurrences()).add(name, piece.words());
            }
        }
    }

    /** At most {@link #MAX_MATCHES}, those with the fewest words left over first. */
    List<SanctionedName> matches(String payer) {
        List<String> words = NameNormalizer.words(payer);
        List<Hit> hits = pieces(words).stream()
                .flatMap(piece -> spellings(piece).stream()
                        .map(byPiece::get)
                        .filter(Objects::nonNull)
                        .map(in -> new Hit(piece.words(), in)))
                .toList();
        return weigh(hits, words.size()).stream()
                .sorted(Comparator.comparingInt(Match::leftOver).thenComparingInt(Match::name))
                .limit(MAX_MATCHES)
                .map(match -> names.get(match.name()))
                .toList();
    }

    private synchronized List<Match> weigh(List<Hit> hits, int payerWords) {
        for (Hit hit : hits) {
            for (int i = 0; i < hit.in().size; i++) {
                payerFound[hit.in().names[i]] |= hit.payerWords();
                listedFound[hit.in().names[i]] |= hit.in().words[i];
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
