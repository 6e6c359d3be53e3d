package sightline.model;

import java.time.Duration;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;

/** Counts the invalid or corrected records of each event kind. Thread-safe. */
public final class AnomalyCounters {
    private final Map<EventKind, Map<DiagnosticCode, Count>> counts = new EnumMap<>(EventKind.class);

    /**
     * The records of one kind that have one anomaly.
     *
     * @param correctionNs the largest shift that was applied to their timestamps, or 0
     */
    public record Count(EventKind kind, DiagnosticCode code, long recordCount, long correctionNs) {
        /** These anomalies are counted for all kinds of GPU work together. */
        private boolean concernsLaunches() {
            return code == DiagnosticCode.LAUNCH_MISSING || code == DiagnosticCode.START_BEFORE_LAUNCH;
        }

        public boolean affectsResultOf(Set<EventKind> kinds) {
            return concernsLaunches() ? EventKind.includesLaunches(kinds) : kinds.contains(kind);
        }

        public String getRecordName() {
            return concernsLaunches() ? "GPU operations" : kind.getPluralName();
        }

        public Diagnostic toDiagnostic() {
            return correctionNs == 0
                    ? code.create(recordCount, getRecordName())
                    : code.create(recordCount, getRecordName(), Duration.ofNanos(correctionNs));
        }

        private Count merge(Count other) {
            return new Count(kind, code, recordCount + other.recordCount, Math.max(correctionNs, other.correctionNs));
        }
    }

    public void addRecords(EventKind kind, DiagnosticCode code, long recordCount) {
        addCount(new Count(kind, code, recordCount, 0));
    }

    public synchronized void addCount(Count count) {
        if (count.recordCount() > 0) {
            counts.computeIfAbsent(count.kind(), _ -> new EnumMap<>(DiagnosticCode.class))
                    .merge(count.code(), count, Count::merge);
        }
    }

    public synchronized List<Count> getCounts() {
        return counts.values().stream()
                .flatMap(byCode -> byCode.values().stream())
                .sorted(Comparator.comparing(Count::getRecordName))
                .toList();
    }
}
