package sightline.compare.match;

import it.unimi.dsi.fastutil.ints.Int2DoubleMap;
import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Computes an order-preserving alignment of two lists of source lines. Its score is the sum of the similarities, plus a
 * bonus for each pair with the same shift as the previous one. Only pairs without a close alternative are returned.
 */
final class LineAligner {
    /** How many positions a directive can move in its function, beyond the difference of the list lengths. */
    private static final int BAND_WIDTH = 100;

    private static final double SAME_SHIFT_BONUS = 1;
    /** Exceeds one unchanged distance, since an edit can move a neighbor to the same line. */
    private static final double MIN_SCORE_MARGIN = 1.5;

    private static final double SCORE_EPSILON = 1e-6;

    /** Scores a pair of indexes. A pair with a score of 0 is never matched. */
    interface SimilarityFunction {
        double computeSimilarity(int before, int after);
    }

    private record Candidate(int before, int after, int shift, double similarityFunction) {}

    private LineAligner() {}

    /** Takes ascending line numbers. Returns a map from before indexes to after indexes. */
    static Map<Integer, Integer> alignLines(
            int[] beforeLines, int[] afterLines, SimilarityFunction similarityFunction) {
        List<Candidate> candidates = findCandidates(beforeLines, afterLines, similarityFunction);
        double[] scores = scoreChains(candidates, afterLines.length, true);
        double[] suffixScores = scoreChains(candidates, afterLines.length, false);
        Arrays.setAll(
                scores,
                index -> scores[index]
                        + suffixScores[index]
                        - candidates.get(index).similarityFunction());
        double best = Arrays.stream(scores).max().orElse(0);

        int[] candidateCountsBefore = new int[beforeLines.length];
        int[] candidateCountsAfter = new int[afterLines.length];
        for (int index = 0; index < scores.length; index++) {
            if (scores[index] > best - MIN_SCORE_MARGIN) {
                candidateCountsBefore[candidates.get(index).before()]++;
                candidateCountsAfter[candidates.get(index).after()]++;
            }
        }
        Map<Integer, Integer> pairs = new TreeMap<>();
        for (int index = 0; index < scores.length; index++) {
            Candidate pair = candidates.get(index);
            if (scores[index] > best - SCORE_EPSILON
                    && candidateCountsBefore[pair.before()] == 1
                    && candidateCountsAfter[pair.after()] == 1) {
                pairs.put(pair.before(), pair.after());
            }
        }
        return pairs;
    }

    /** Sorts by before index and then by descending after index, so that a chain has one candidate per row at most. */
    private static List<Candidate> findCandidates(
            int[] beforeLines, int[] afterLines, SimilarityFunction similarityFunction) {
        int growth = afterLines.length - beforeLines.length;
        List<Candidate> candidates = new ArrayList<>();
        for (int before = 0; before < beforeLines.length; before++) {
            int first = Math.max(0, before + Math.min(0, growth) - BAND_WIDTH);
            int last = Math.min(afterLines.length - 1, before + Math.max(0, growth) + BAND_WIDTH);
            for (int after = last; after >= first; after--) {
                double similarity = similarityFunction.computeSimilarity(before, after);
                if (similarity > 0) {
                    candidates.add(new Candidate(before, after, afterLines[after] - beforeLines[before], similarity));
                }
            }
        }
        return candidates;
    }

    /** Returns, for each candidate, the score of the best alignment that ends or starts with it. */
    private static double[] scoreChains(List<Candidate> candidates, int afterCount, boolean forwards) {
        double[] chains = new double[candidates.size()];
        double[] fenwickMax = new double[afterCount + 1];
        Int2DoubleMap byShift = new Int2DoubleOpenHashMap();
        byShift.defaultReturnValue(Double.NEGATIVE_INFINITY);
        if (forwards) {
            byShift.put(0, 0.0); // The top of the file has shift 0.
        }
        for (int step = 0; step < chains.length; step++) {
            int index = forwards ? step : chains.length - 1 - step;
            Candidate pair = candidates.get(index);
            int column = forwards ? pair.after() : afterCount - 1 - pair.after();
            double previousScore = Math.max(0, byShift.get(pair.shift()) + SAME_SHIFT_BONUS);
            for (int node = column; node > 0; node -= node & -node) {
                previousScore = Math.max(previousScore, fenwickMax[node]);
            }
            chains[index] = previousScore + pair.similarityFunction();
            byShift.put(pair.shift(), chains[index]);
            for (int node = column + 1; node <= afterCount; node += node & -node) {
                fenwickMax[node] = Math.max(fenwickMax[node], chains[index]);
            }
        }
        return chains;
    }
}
