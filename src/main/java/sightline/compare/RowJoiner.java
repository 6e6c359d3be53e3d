package sightline.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.compare.match.UniqueKeyMatcher;
import sightline.compare.profile.MeasuredRows;
import sightline.compare.profile.Measurement;
import sightline.compare.profile.MeasurementKey;

/** Performs a full outer join of the rows of two runs. */
final class RowJoiner {

    private RowJoiner() {}

    /**
     * Returns the changes in descending order of size, without those whose other side a baseline may have omitted.
     *
     * @param translate maps a key of the before run to its key in the after run
     * @param matchesByNameAlone whether rows with a unique name match regardless of their qualifiers
     */
    static List<Change> joinRows(
            MeasuredRows beforeRows,
            MeasuredRows afterRows,
            UnaryOperator<MeasurementKey> translate,
            boolean matchesByNameAlone,
            SignificanceThreshold threshold) {
        Map<MeasurementKey, Measurement> before = beforeRows.toMap();
        Map<MeasurementKey, Measurement> after = afterRows.toMap();
        List<Change> changes = new ArrayList<>();
        Set<MeasurementKey> renamedKeys = before.keySet().stream()
                .flatMap(key -> Stream.of(translate.apply(key)).filter(renamed -> !renamed.equals(key)))
                .collect(Collectors.toSet());
        List<MeasurementKey> unmatchedKeys = new ArrayList<>();
        // Fast path for the rows whose key is unchanged, of which there can be millions.
        before.forEach((key, measurement) -> {
            Measurement afterMeasurement =
                    translate.apply(key).equals(key) && !renamedKeys.contains(key) ? after.remove(key) : null;
            if (afterMeasurement == null) {
                unmatchedKeys.add(key);
            } else {
                changes.add(createChange(key, key, measurement, afterMeasurement, threshold));
            }
        });
        UniqueKeyMatcher<MeasurementKey> pairs = new UniqueKeyMatcher<>(unmatchedKeys, after.keySet())
                .matchByKey(key -> translate.apply(key).equals(key) ? null : translate.apply(key), key -> key)
                .matchByKey(translate::apply, key -> key);
        if (matchesByNameAlone) {
            pairs.matchByKey(key -> translate.apply(key).name(), MeasurementKey::name);
        }
        MeasurementKey emptyKey = new MeasurementKey("", List.of());
        pairs.getMatches()
                .forEach((beforeKey, afterKey) -> changes.add(
                        createChange(beforeKey, afterKey, before.get(beforeKey), after.get(afterKey), threshold)));
        pairs.getUnmatchedBefore()
                .forEach(beforeKey ->
                        changes.add(createChange(beforeKey, beforeKey, before.get(beforeKey), null, threshold)));
        pairs.getUnmatchedAfter()
                .forEach(afterKey ->
                        changes.add(createChange(emptyKey, afterKey, null, after.get(afterKey), threshold)));
        changes.removeIf(change -> (change.before() == null && mayBeOmitted(change.getAfterTotal(), beforeRows))
                || (change.after() == null && mayBeOmitted(change.getBeforeTotal(), afterRows)));
        changes.sort(Change.LARGEST_FIRST);
        return changes;
    }

    private static boolean mayBeOmitted(double total, MeasuredRows otherSide) {
        return otherSide.omittedTotal() > 0 && total <= 2 * otherSide.omittedTotal();
    }

    private static Change createChange(
            MeasurementKey beforeKey,
            MeasurementKey afterKey,
            @Nullable Measurement before,
            @Nullable Measurement after,
            SignificanceThreshold threshold) {
        return new Change(
                afterKey.name(),
                beforeKey.name(),
                afterKey.qualifiers(),
                beforeKey.qualifiers(),
                before,
                after,
                threshold.classifyChange(before, after));
    }
}
