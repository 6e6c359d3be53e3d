package sightline.compare.trend;

import java.util.Optional;
import sightline.compare.ChangeStatus;
import sightline.compare.profile.RunProfile;

/**
 * One run of a series.
 *
 * @param status its verdict against the reference run; empty for that one
 * @param speedup empty if it is not comparable with the reference
 * @param efficiency the speed-up divided by the growth of the number of ranks
 */
public record TrendRun(
        String name,
        RunProfile profile,
        Optional<ChangeStatus> status,
        Optional<Double> speedup,
        Optional<Double> efficiency) {
    public int getRankCount() {
        return profile.setup().jobSize();
    }
}
