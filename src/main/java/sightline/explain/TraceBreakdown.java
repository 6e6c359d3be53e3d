package sightline.explain;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import sightline.model.EventCategory;
import sightline.report.TimeColumns;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.util.Units;

/**
 * The working time by category, and the startup and teardown around it.
 *
 * @param spanName what the slices add up to: the working time, or its part in scope
 * @param subject whose time it is, such as {@code the average of 4 GPUs}
 * @param slices the non-empty categories of the working time in order; none if the run has neither GPU work nor MPI
 * @param phases the startup and the teardown, as far as they are in scope
 */
public record TraceBreakdown(String spanName, String subject, List<Slice> slices, List<PhaseLine> phases) {

    /** The categories, in the order of the bar. */
    public enum Category {
        STARTUP("Startup"),
        KERNELS("Kernels"),
        NCCL("NCCL not hidden behind kernels"),
        COPIES("Copies not hidden behind kernels"),
        IDLE_IN_MPI("Idle: host in MPI"),
        IDLE_IN_OPENACC("Idle: host in directives"),
        IDLE_IN_CUDA("Idle: host in CUDA calls"),
        IDLE_IN_HOST_CODE("Idle: host code"),
        IDLE_QUEUED("Idle: work queued"),
        IDLE_NO_CALL("Idle: before work with no call"),
        /** Under an NVTX scope: the process that ends a gap was outside its ranges, and another one was inside. */
        IDLE_OTHER("Idle: other"),
        /** This and the next two are for runs with no GPU work. */
        OUTSIDE_MPI("Outside MPI"),
        MPI_WAITING("Waiting for another rank"),
        MPI_OTHER("Other time in MPI"),
        TEARDOWN("Teardown");

        private final String title;

        Category(String title) {
            this.title = title;
        }

        public String getTitle() {
            return title;
        }

        /** Returns the events whose color it has. Idle time has that of the host's activity. */
        public EventCategory getEventCategory() {
            return switch (this) {
                case KERNELS, OUTSIDE_MPI -> EventCategory.KERNEL;
                case COPIES -> EventCategory.UPLOAD;
                case IDLE_IN_MPI, MPI_OTHER, NCCL -> EventCategory.MPI;
                case IDLE_IN_OPENACC -> EventCategory.DATA;
                case IDLE_IN_CUDA -> EventCategory.LAUNCH;
                case IDLE_IN_HOST_CODE -> EventCategory.NVTX;
                case IDLE_QUEUED, MPI_WAITING -> EventCategory.WAIT;
                case IDLE_NO_CALL -> EventCategory.DOWNLOAD;
                case IDLE_OTHER -> EventCategory.RUNTIME;
                case STARTUP, TEARDOWN -> EventCategory.SYSTEM;
            };
        }
    }

    public record Slice(Category category, long durationNs) {}

    /** {@code parts} says what the time is spent in, or is empty. */
    public record PhaseLine(Slice slice, String parts) {
        public String formatText() {
            return slice.category.title + ", not counted: " + Units.formatDuration(slice.durationNs)
                    + (parts.isEmpty() ? "" : ", with " + parts) + ".";
        }
    }

    public long getTotalNs() {
        return slices.stream().mapToLong(Slice::durationNs).sum();
    }

    public long getDurationNs(Category category) {
        return slices.stream()
                .filter(slice -> slice.category == category)
                .mapToLong(Slice::durationNs)
                .sum();
    }

    public Table buildTable() {
        long elapsedNs = getTotalNs();
        return new Table(
                "breakdown",
                spanName + ": " + Units.formatDuration(elapsedNs) + " on " + subject,
                List.of(
                        Column.createPercent("Time (%)").withRole(Role.SHARE),
                        Column.createDuration("Time (ns)").withRole(Role.TOTAL),
                        Column.createName("Part")),
                Stream.concat(slices.stream(), phases.stream().map(PhaseLine::slice))
                        .sorted(Comparator.comparing(Slice::category))
                        .map(slice -> Row.fromCells(
                                slices.contains(slice)
                                        ? TimeColumns.computePercent(slice.durationNs(), elapsedNs)
                                        : null,
                                slice.durationNs(),
                                slice.category().getTitle()))
                        .toList(),
                List.of());
    }
}
