package sightline.analysis.scope;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import sightline.model.EventDescriptor;
import sightline.model.NvtxRange;
import sightline.model.RankList;
import sightline.model.TracedProcess;
import sightline.util.TimeRange;

/**
 * The part of a run that an analysis covers.
 *
 * @param timeRange events are clipped to it
 * @param ranks empty for all processes
 * @param nvtxName if not empty, selects the time inside the ranges of this name, and the GPU work launched there
 * @param skipStartup selects the time from the first GPU work to the last
 * @param foldCounters whether NVTX names that differ only in a counter are equal
 * @param steps its range selects the time of some steps, and the GPU work launched there
 */
public record Scope(
        TimeRange timeRange,
        Set<Integer> ranks,
        String nvtxName,
        boolean skipStartup,
        boolean foldCounters,
        StepOptions steps) {
    public static final Scope ALL = new Scope(TimeRange.UNBOUNDED, Set.of(), "", false, false, StepOptions.DEFAULT);

    public Scope withTime(TimeRange range) {
        return new Scope(range, ranks, nvtxName, skipStartup, foldCounters, steps);
    }

    public Scope withRanks(Set<Integer> requested) {
        return new Scope(timeRange, Set.copyOf(requested), nvtxName, skipStartup, foldCounters, steps);
    }

    public Scope withNvtx(String name) {
        return new Scope(timeRange, ranks, name, skipStartup, foldCounters, steps);
    }

    public Scope withSkipStartup(boolean skip) {
        return new Scope(timeRange, ranks, nvtxName, skip, foldCounters, steps);
    }

    public Scope withFoldCounters(boolean fold) {
        return new Scope(timeRange, ranks, nvtxName, skipStartup, fold, steps);
    }

    public Scope withSteps(StepOptions options) {
        return new Scope(timeRange, ranks, nvtxName, skipStartup, foldCounters, options);
    }

    public Scope withStepRange(StepRange range) {
        return withSteps(steps.withRange(range));
    }

    /** Returns true if it selects NVTX ranges or steps, to which GPU work belongs by the time of its launch. */
    public boolean selectsRanges() {
        return !nvtxName.isEmpty() || !steps.range().isAll();
    }

    /** Returns the options of the command line that select this scope. */
    public List<String> formatOptions() {
        List<String> options = new ArrayList<>();
        BiConsumer<Boolean, String> addIf = (isSet, option) -> {
            if (isSet) {
                options.add(option);
            }
        };
        addIf.accept(timeRange.fromNs() > TimeRange.UNBOUNDED.fromNs(), "--from=" + timeRange.fromNs() + "ns");
        addIf.accept(timeRange.toNs() < TimeRange.UNBOUNDED.toNs(), "--to=" + timeRange.toNs() + "ns");
        addIf.accept(!ranks.isEmpty(), "--rank=" + RankList.formatRanks(ranks));
        addIf.accept(!nvtxName.isEmpty(), "--nvtx=" + nvtxName);
        addIf.accept(!steps.range().isAll(), "--step=" + steps.range().formatRange());
        addIf.accept(skipStartup, "--skip-startup");
        addIf.accept(foldCounters, "--fold-nvtx");
        addIf.accept(
                steps.isPerStep() || !steps.name().isEmpty(),
                "--steps" + (steps.name().isEmpty() ? "" : "=" + steps.name()));
        return options;
    }

    public boolean isUnrestricted() {
        return ranks.isEmpty() && !limitsTime();
    }

    public boolean limitsTime() {
        return !timeRange.isUnbounded() || selectsRanges() || skipStartup;
    }

    public boolean includesProcess(TracedProcess process) {
        return ranks.isEmpty()
                || (process.getRank().isPresent()
                        && ranks.contains(process.getRank().getAsInt()));
    }

    /** Applies {@code foldCounters} to an NVTX range, and returns any other descriptor unchanged. */
    public EventDescriptor normalizeDescriptor(EventDescriptor descriptor) {
        return descriptor instanceof NvtxRange range ? normalizeDescriptor(range) : descriptor;
    }

    public NvtxRange normalizeDescriptor(NvtxRange range) {
        return foldCounters ? range.foldCounters() : range;
    }

    /** Whether {@link #nvtxName} names the range: by its text, with or without its domain and trailing blanks. */
    public boolean matchesNvtxRange(NvtxRange range) {
        return range.isRange() && (hasName(range) || (foldCounters && hasName(range.foldCounters())));
    }

    private boolean hasName(NvtxRange range) {
        String name = nvtxName.stripTrailing();
        String text = range.text().stripTrailing();
        return name.endsWith(text) && (name.equals(text) || name.equals(range.domain() + ":" + text));
    }
}
