package sightline.compare;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sightline.compare.profile.Measurement;
import sightline.table.Unit;

/**
 * Decides whether a change is significant.
 *
 * @param minChange the smallest significant change of a total, in its unit
 * @param minCallChange the smallest significant change of the call count
 * @param higherIsBetter true for an efficiency
 */
record SignificanceThreshold(double minChange, double minCallChange, boolean higherIsBetter) {
    static final SignificanceThreshold TIME = createForUnit(Unit.NANOSECONDS);

    private static final double MIN_TIME_CHANGE_NS = 1000;
    private static final double STANDARD_ERRORS = 2;
    private static final double MIN_RELATIVE_CHANGE = 0.02;

    static SignificanceThreshold createForUnit(Unit unit) {
        return new SignificanceThreshold(unit == Unit.NANOSECONDS ? MIN_TIME_CHANGE_NS : 0, 0.5, unit == Unit.RATIO);
    }

    ChangeStatus classifyChange(@Nullable Measurement before, @Nullable Measurement after) {
        if (before == null || after == null) {
            return before == null ? ChangeStatus.ADDED : ChangeStatus.REMOVED;
        }
        double change = after.total() - before.total();
        double callDifference = after.callCount() - before.callCount();
        Optional<ConfidenceInterval> interval = ConfidenceInterval.computeInterval(before, after);
        boolean isNoise = interval.map(ConfidenceInterval::containsZero)
                .orElse(Math.abs(change) <= STANDARD_ERRORS * Math.sqrt(before.variance() + after.variance()));
        boolean isSmall = Math.abs(change) <= Math.max(minChange, MIN_RELATIVE_CHANGE * before.total());
        // Repeats can differ in their numbers of calls too, as when they poll.
        if ((isNoise || isSmall) && (interval.isPresent() || Math.abs(callDifference) < minCallChange)) {
            return ChangeStatus.SAME;
        }
        return ((change != 0 ? change : callDifference) > 0) == higherIsBetter
                ? ChangeStatus.FASTER
                : ChangeStatus.SLOWER;
    }
}
