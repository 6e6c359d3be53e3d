package sightline.analysis.steps;

import java.util.Locale;

/**
 * Why a step takes as long as it does.
 *
 * @param period of {@link Kind#PERIODIC} steps, and otherwise 0
 */
public record StepClass(Kind kind, int period) {
    static final StepClass USUAL = new StepClass(Kind.USUAL, 0);

    public enum Kind {
        USUAL,
        WARM_UP,
        /** Slow at a fixed period. */
        PERIODIC,
        /** In the last third of a run whose steps become steadily slower or faster. */
        DRIFT,
        /** Slow at no fixed period. */
        OUTLIER;

        /** Returns the name in tables. */
        public String getKeyword() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
