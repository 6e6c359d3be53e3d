package sightline.analysis.gpu;

import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import sightline.analysis.scope.GroupMap;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.ProcessId;
import sightline.model.TracedProcess;
import sightline.storage.column.LongColumn;
import sightline.storage.column.PairSorter;

/**
 * Matches the collective kernels of NCCL across processes, by their name and their position among those of that name.
 * A trace has no communicators for them, so a name is matched only if all processes that have it run it equally often.
 */
public final class NcclMatching {
    private final GroupMap<String, Collectives> collectivesByName = new GroupMap<>(Collectives::new);

    /** The first part of a kernel, until the last process started its own at {@code endNs}. */
    public record Wait(int row, long endNs, Participant latest, int latestRow) {}

    public record Participant(ProcessId id, String title) {}

    /** For each position, the latest start so far, with its process and row. */
    private static final class Collectives {
        private long[] latestStarts = {};
        private int[] latestRows = {};
        private Participant[] latestParticipants = {};
        private int processCount;
        private boolean hasEqualCounts = true;

        boolean isMatched() {
            return processCount > 1 && hasEqualCounts;
        }
    }

    /** Returns the rows of each collective kernel in the order of their starts. */
    private static Map<String, LongColumn> findRowsByName(EventTable<GpuOp> work) {
        GroupMap<String, PairSorter> sorters = new GroupMap<>(PairSorter::new);
        work.findRows(op -> op.isNccl() && !op.name().contains("SendRecv"))
                .forEach(row ->
                        sorters.getOrCreate(work.getDescriptor(row).name()).addPair(work.getStartNs(row), row));
        return sorters.asMap().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().buildSortedValues()));
    }

    /** The process must be on the run's clock. */
    public void addProcess(TracedProcess process) {
        EventTable<GpuOp> work = process.getEvents().getGpuWork();
        Participant participant = new Participant(ProcessId.fromProcess(process), process.getTitle());
        findRowsByName(work).forEach((name, rows) -> {
            Collectives all = collectivesByName.getOrCreate(name);
            if (all.processCount++ == 0) {
                all.latestStarts = new long[rows.size()];
                all.latestRows = new int[rows.size()];
                all.latestParticipants = new Participant[rows.size()];
            }
            all.hasEqualCounts &= rows.size() == all.latestRows.length;
            for (int position = 0; all.hasEqualCounts && position < rows.size(); position++) {
                int row = rows.getInt(position);
                if (all.processCount == 1 || work.getStartNs(row) > all.latestStarts[position]) {
                    all.latestStarts[position] = work.getStartNs(row);
                    all.latestRows[position] = row;
                    all.latestParticipants[position] = participant;
                }
            }
        });
    }

    /**
     * Visits the matched kernels of a process. The wait of the latest one is empty. A kernel that ends before the latest one
     * starts belongs to another communicator, and is not matched.
     */
    public void forEachWait(TracedProcess process, Consumer<Wait> visitor) {
        EventTable<GpuOp> work = process.getEvents().getGpuWork();
        findRowsByName(work).forEach((name, rows) -> {
            Collectives all = collectivesByName.asMap().get(name);
            for (int position = 0; all != null && all.isMatched() && position < rows.size(); position++) {
                if (all.latestStarts[position] <= work.getEndNs(rows.getInt(position))) {
                    visitor.accept(new Wait(
                            rows.getInt(position),
                            all.latestStarts[position],
                            all.latestParticipants[position],
                            all.latestRows[position]));
                }
            }
        });
    }
}
