package sightline.util;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shortens names so that each keeps the words in which it differs from the others of a set. Thread-safe. */
public final class NameAbbreviator {
    private static final char ELLIPSIS = '…';

    /** For each name, the ascending indexes at which it first differs from some other name. */
    private final Map<String, int[]> branchesByName = new HashMap<>();

    public NameAbbreviator(Stream<String> names) {
        String[] sorted = names.distinct().sorted().toArray(String[]::new);
        // In sorted order, the common prefix of two names is the shortest of those of the neighbors between them.
        int[] prefixLengths = IntStream.range(1, sorted.length)
                .map(index -> Arrays.mismatch(sorted[index - 1].toCharArray(), sorted[index].toCharArray()))
                .toArray();
        int[][] before = findRunningMinima(prefixLengths);
        int[][] after = findRunningMinima(IntArrays.reverse(prefixLengths));
        for (int index = 0; index < sorted.length; index++) {
            branchesByName.put(
                    sorted[index],
                    IntStream.concat(IntStream.of(before[index]), IntStream.of(after[sorted.length - 1 - index]))
                            .sorted()
                            .distinct()
                            .toArray());
        }
    }

    /** Returns for each index the distinct minima of {@code values[from..index)} over all {@code from}. */
    private static int[][] findRunningMinima(int[] values) {
        int[][] minima = new int[values.length + 1][];
        IntArrayList stack = new IntArrayList();
        minima[0] = stack.toIntArray();
        for (int index = 0; index < values.length; index++) {
            while (!stack.isEmpty() && stack.topInt() >= values[index]) {
                stack.popInt();
            }
            stack.push(values[index]);
            minima[index + 1] = stack.toIntArray();
        }
        return minima;
    }

    /**
     * Returns at most {@code maxLength} characters, with an ellipsis for each omission. If the differences are near the
     * ends, it keeps those, as in {@code acc_enqueue_launch@…:138}.
     */
    public String abbreviateName(String name, int maxLength) {
        if (name.length() <= maxLength) {
            return name;
        }
        int tailLength = maxLength / 3;
        int headLength = Math.max(0, maxLength - tailLength - 1);
        int[] branches = IntStream.of(branchesByName.getOrDefault(name, IntArrays.EMPTY_ARRAY))
                .map(branch -> Math.min(branch, name.length() - 1))
                .toArray();
        if (IntStream.of(branches).allMatch(branch -> branch < headLength || branch >= name.length() - tailLength)) {
            return name.substring(0, headLength) + ELLIPSIS + name.substring(name.length() - tailLength);
        }
        Selection selection = new Selection(name, maxLength);
        // The last difference is that from the most similar name, and so comes first.
        IntArrays.reverse(branches);
        IntStream.of(branches).forEach(branch -> selection.keepAround(branch, Character::isLetterOrDigit));
        IntStream.of(branches).forEach(branch -> selection.keepAround(branch, NameAbbreviator::isInPhrase));
        selection.keepAround(0, _ -> true);
        return selection.formatText();
    }

    private static boolean isInPhrase(int character) {
        return Character.isLetterOrDigit(character) || character == '_' || character == ' ';
    }

    /** The characters of a name that are kept. */
    private static final class Selection {
        private final String name;
        private final int maxLength;
        private final BitSet kept = new BitSet();
        private int length = 1;

        Selection(String name, int maxLength) {
            this.name = name;
            this.maxLength = maxLength;
        }

        /** Keeps the character at {@code center}, and the run of matching characters around it as far as it fits. */
        void keepAround(int center, IntPredicate filter) {
            int start = center;
            while (start > 0 && filter.test(name.charAt(start - 1))) {
                start--;
            }
            if (!tryKeep(center)) {
                return;
            }
            int before = center - 1;
            while (before >= start && tryKeep(before)) {
                before--;
            }
            int after = center + 1;
            while (after < name.length() && filter.test(name.charAt(after)) && tryKeep(after)) {
                after++;
            }
        }

        private boolean tryKeep(int index) {
            if (kept.get(index)) {
                return true;
            }
            // The character splits an omission, shortens it, or replaces its ellipsis.
            int growth = (isOmitted(index - 1) ? 1 : 0) + (isOmitted(index + 1) ? 1 : 0);
            boolean fits = length + growth <= maxLength;
            kept.set(index, fits);
            length += fits ? growth : 0;
            return fits;
        }

        private boolean isOmitted(int index) {
            return index >= 0 && index < name.length() && !kept.get(index);
        }

        String formatText() {
            StringBuilder text = new StringBuilder();
            kept.stream()
                    .forEach(index ->
                            text.append(isOmitted(index - 1) ? ELLIPSIS : "").append(name.charAt(index)));
            return text.append(isOmitted(name.length() - 1) ? ELLIPSIS : "").toString();
        }
    }
}
