package sightline.analysis.managed;

import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.CopyKind;
import sightline.model.EventColumn;
import sightline.model.EventKind;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.PageFault;
import sightline.storage.column.PairSorter;
import sightline.util.Lazy;

/** The migrations and page faults of managed memory in scope, by their {@link Trigger}. */
public final class ManagedTraffic {
    public static final Set<EventKind> REQUIREMENTS = EventKind.withGpuWork(
            EventKind.CUDA_CALLS, EventKind.OPENACC, EventKind.MPI, EventKind.PAGE_FAULTS, EventKind.CPU_SAMPLES);

    private final GroupMap<Trigger, Totals> groups = new GroupMap<>(Totals::new);
    private boolean lacksAddresses;

    /** The additive metrics of a trigger. */
    public enum Metric {
        MIGRATIONS,
        MIGRATION_NS,
        UPLOADED_BYTES,
        DOWNLOADED_BYTES,
        /** Of pages that had migrated in that direction and back before. */
        REPEATED_BYTES,
        CPU_FAULTS,
        GPU_FAULTS,
        GPU_FAULT_NS
    }

    public static final class Totals {
        private final long[] values = new long[Metric.values().length];

        private Totals addValue(Metric metric, long value) {
            values[metric.ordinal()] += value;
            return this;
        }

        public long getValue(Metric metric) {
            return values[metric.ordinal()];
        }
    }

    /** Receives the migrations in scope in the order of time, and then the page faults of the GPU. */
    public interface Visitor {
        void visitInterval(Trigger trigger, long startNs, long endNs);
    }

    public void addProcess(ScopedProcess scoped, Visitor visitor) {
        EventTable<GpuOp> work = scoped.getEvents().getGpuWork();
        Lazy<TriggerFinder> triggers = new Lazy<>(() -> new TriggerFinder(scoped.getProcess()));
        PairSorter rowsByStart = new PairSorter();
        work.findRows(GpuOp::isMigration).forEach(row -> rowsByStart.addPair(work.getStartNs(row), row));
        PageHistory history = new PageHistory();
        IntToLongFunction durationByRow = scoped.createDurationFunction(work);
        for (int row : rowsByStart.buildSortedValues().asIntList()) {
            CopyKind direction = ((GpuOp.Copy) work.getDescriptor(row)).kind();
            long address = work.getValue(EventColumn.ADDRESS, row);
            lacksAddresses |= address <= 0;
            long repeatedBytes =
                    address > 0 ? history.addMigration(address, work.getBytes(row), direction.isDownload()) : 0;
            long durationNs = durationByRow.applyAsLong(row);
            if (durationNs >= 0) {
                Trigger trigger = triggers.get().findForMigration(row);
                groups.getOrCreate(trigger)
                        .addValue(Metric.MIGRATIONS, 1)
                        .addValue(Metric.MIGRATION_NS, durationNs)
                        .addValue(Metric.UPLOADED_BYTES, direction.isUpload() ? work.getBytes(row) : 0)
                        .addValue(Metric.DOWNLOADED_BYTES, direction.isDownload() ? work.getBytes(row) : 0)
                        .addValue(Metric.REPEATED_BYTES, repeatedBytes);
                visitor.visitInterval(trigger, work.getStartNs(row), work.getEndNs(row));
            }
        }
        EventTable<PageFault> faults = scoped.getEvents().getPageFaults();
        scoped.forEachEvent(faults, (row, durationNs) -> {
            Trigger trigger = triggers.get().findForFault(row);
            if (faults.getDescriptor(row).onGpu()) {
                groups.getOrCreate(trigger)
                        .addValue(Metric.GPU_FAULTS, Math.max(1, faults.getValue(EventColumn.COUNT, row)))
                        .addValue(Metric.GPU_FAULT_NS, durationNs);
                visitor.visitInterval(trigger, faults.getStartNs(row), faults.getEndNs(row));
            } else {
                groups.getOrCreate(trigger).addValue(Metric.CPU_FAULTS, 1);
            }
        });
    }

    public void merge(ManagedTraffic other) {
        groups.merge(
                other.groups,
                (totals, otherTotals) -> Stream.of(Metric.values())
                        .forEach(metric -> totals.addValue(metric, otherTotals.getValue(metric))));
        lacksAddresses |= other.lacksAddresses;
    }

    public GroupMap<Trigger, Totals> getGroups() {
        return groups;
    }

    public long sumMetric(Metric metric, Predicate<Trigger> filter) {
        return groups.asMap().entrySet().stream()
                .filter(group -> filter.test(group.getKey()))
                .mapToLong(group -> group.getValue().getValue(metric))
                .sum();
    }

    /** Returns true if {@link Metric#REPEATED_BYTES} is unknown, as it is in older exports. */
    public boolean lacksAddresses() {
        return lacksAddresses;
    }
}
