package sightline.compare.match;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import sightline.model.LaunchConfig;
import sightline.model.OpenAccKind;

/**
 * The features of a directive other than its line.
 *
 * @param kernelTime per call. Host time is no feature, since it moves to whichever directive waits
 */
record DirectiveFeatures(Signature signature, double kernelTime) {

    /**
     * The features that are exactly equal while the directive and the input are unchanged.
     *
     * @param callCount per process
     * @param bytes per call
     */
    record Signature(
            OpenAccKind definingKind,
            long callCount,
            Set<OpenAccKind> kinds,
            Set<String> variables,
            Set<LaunchConfig> launchConfigs,
            long bytes) {

        /** Returns true if the signature identifies the directive regardless of its position. */
        boolean isDistinctive() {
            return !variables.isEmpty() || !launchConfigs.isEmpty();
        }
    }

    /** The maximum relative deviation of a call count ratio from the iteration ratio. */
    private static final double ITERATION_RATIO_TOLERANCE = 0.2;

    /**
     * Returns a score in units of one unchanged line distance, or 0 if the directives cannot match.
     *
     * @param iterationRatio the loop count of the after run divided by that of the before run
     * @param positionMatches whether their positions alone suggest a match
     */
    double computeSimilarity(DirectiveFeatures other, double iterationRatio, boolean positionMatches) {
        Signature a = signature;
        Signature b = other.signature;
        boolean named = !a.variables.isEmpty() && !b.variables.isEmpty();
        if (a.definingKind != b.definingKind || (named && Collections.disjoint(a.variables, b.variables))) {
            return 0;
        }
        boolean matchesIterationRatio = a.callCount > 1
                && b.callCount > 1
                && Math.abs(b.callCount / (a.callCount * iterationRatio) - 1) < ITERATION_RATIO_TOLERANCE;
        double evidence = (a.callCount == b.callCount || matchesIterationRatio ? 3 : 0)
                + (named ? 4 * computeJaccardIndex(a.variables, b.variables) : 0)
                + (a.bytes > 0 && a.bytes == b.bytes ? 2 : 0)
                + (!a.launchConfigs.isEmpty() && a.launchConfigs.equals(b.launchConfigs) ? 2 : 0);
        if (evidence == 0 && !positionMatches) {
            return 0;
        }
        return 1
                + evidence
                + 3 * computeJaccardIndex(a.kinds, b.kinds)
                + computeJaccardIndex(getGrids(a), getGrids(b))
                + 2 * computeTimeSimilarity(kernelTime, other.kernelTime)
                + (a.equals(b) ? 3 : 0);
    }

    private static Set<List<LaunchConfig.Dim3>> getGrids(Signature signature) {
        return signature.launchConfigs.stream()
                .map(launchConfig -> List.of(launchConfig.grid(), launchConfig.block()))
                .collect(Collectors.toSet());
    }

    /** Returns 1 for two empty sets. */
    private static <T> double computeJaccardIndex(Set<T> a, Set<T> b) {
        long shared = a.stream().filter(b::contains).count();
        return a.isEmpty() && b.isEmpty() ? 1 : (double) shared / (a.size() + b.size() - shared);
    }

    /** Returns 1 for equal times, falling to 0 at a ratio of 2. */
    private static double computeTimeSimilarity(double a, double b) {
        return a == b ? 1 : Math.max(0, 2 * Math.min(a, b) / Math.max(a, b) - 1);
    }
}
