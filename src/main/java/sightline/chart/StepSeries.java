package sightline.chart;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.pass.AnalysisPass;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.StepRange;
import sightline.analysis.steps.ProcessSteps;
import sightline.analysis.steps.ScopedSteps;
import sightline.analysis.steps.StepBreakdown;
import sightline.analysis.time.TimeCategory;
import sightline.util.Progress;
import sightline.util.TimeRange;

/** The data of a {@link StepChart}. Its size is bounded by the number of steps, regardless of the number of ranks. */
public final class StepSeries {
    private static final int MAX_HEAT_ROWS = 256;
    private static final int MAX_HEAT_COLUMNS = 2048;

    /** The colors of the heat map span all cells but this fraction at either end. */
    private static final double HEAT_OUTLIER_FRACTION = 0.02;

    private final List<ProcessSeries> processes;
    private final List<TimeCategory> categories;
    private final int firstNumber;
    private final int[] processCounts;
    private final long[] durationSums;
    private final long[][] partSums;
    private final float[][] heat;
    private final double minHeatNs;
    private final double maxHeatNs;

    private record ProcessSeries(String title, int rank, StepBreakdown breakdown) {
        ScopedSteps getSteps() {
            return breakdown.steps();
        }
    }

    private StepSeries(List<ProcessSeries> processes) {
        this.processes = processes;
        categories = StepBreakdown.CATEGORIES.stream()
                .filter(category -> processes.stream()
                        .anyMatch(process -> process.breakdown().hasTime(category)))
                .toList();
        firstNumber = processes.stream()
                .mapToInt(process -> process.getSteps().getNumber(0))
                .min()
                .orElseThrow();
        int stepCount = processes.stream()
                        .mapToInt(process ->
                                process.getSteps().getNumber(process.getSteps().size() - 1))
                        .max()
                        .orElseThrow()
                - firstNumber
                + 1;
        processCounts = new int[stepCount];
        durationSums = new long[stepCount];
        partSums = new long[categories.size()][stepCount];
        heat = new float[Math.min(processes.size(), MAX_HEAT_ROWS)][Math.min(stepCount, MAX_HEAT_COLUMNS)];
        IntStream.range(0, processes.size()).forEach(this::addProcess);
        double[] cells = Stream.of(heat)
                .flatMapToDouble(row -> IntStream.range(0, row.length).mapToDouble(column -> row[column]))
                .sorted()
                .toArray();
        int outlierCount = (int) (HEAT_OUTLIER_FRACTION * cells.length);
        minHeatNs = cells[outlierCount];
        maxHeatNs = cells[cells.length - 1 - outlierCount];
    }

    /** Returns empty if there are no steps in scope. */
    public static Optional<StepSeries> computeSeries(AnalysisCache cache, Scope scope, Progress progress) {
        AnalysisPass pass = AnalysisPass.preparePass(cache, scope, Set.of(Dependency.STEPS), progress);
        List<ProcessSeries> processes = pass.addCollector(
                StepBreakdown.REQUIREMENTS,
                ArrayList<ProcessSeries>::new,
                (part, scoped) -> part.add(new ProcessSeries(
                        scoped.getProcess().getTitle(),
                        scoped.getProcess().getRank().orElse(Integer.MAX_VALUE),
                        StepBreakdown.computeBreakdown(pass.getContext().getSteps(), scoped))),
                List::addAll);
        pass.execute();
        processes.removeIf(process -> process.getSteps().isEmpty());
        processes.sort(Comparator.comparingInt(ProcessSeries::rank));
        return processes.isEmpty() ? Optional.empty() : Optional.of(new StepSeries(processes));
    }

    private void addProcess(int process) {
        StepBreakdown breakdown = processes.get(process).breakdown();
        float[] heatRow = heat[(int) ((long) process * heat.length / processes.size())];
        for (int position = 0; position < breakdown.steps().size(); position++) {
            int step = breakdown.steps().getNumber(position) - firstNumber;
            long durationNs = breakdown.steps().durations().get(position);
            processCounts[step]++;
            durationSums[step] += durationNs;
            for (int category = 0; category < partSums.length; category++) {
                partSums[category][step] += breakdown.getPartNs(categories.get(category), position);
            }
            int column = getHeatColumn(step);
            heatRow[column] = Math.max(heatRow[column], (float) getWorkNs(breakdown, position));
        }
    }

    private static long getWorkNs(StepBreakdown breakdown, int position) {
        return breakdown.steps().durations().get(position)
                - breakdown.getPartNs(TimeCategory.MPI, position)
                - breakdown.getPartNs(TimeCategory.NCCL, position);
    }

    /** Returns the time outside MPI and NCCL, or empty if {@code process} does not have the step in scope. */
    OptionalLong findWorkNs(int process, int step) {
        StepBreakdown breakdown = processes.get(process).breakdown();
        ScopedSteps steps = breakdown.steps();
        int position = steps.indexes().findFirstAtLeast(0, steps.size(), getNumber(step) - 1);
        return position < steps.size() && steps.getNumber(position) == getNumber(step)
                ? OptionalLong.of(getWorkNs(breakdown, position))
                : OptionalLong.empty();
    }

    private int getHeatColumn(int step) {
        return (int) ((long) step * heat[0].length / getStepCount());
    }

    /** A step is an index from 0 to this count. */
    int getStepCount() {
        return processCounts.length;
    }

    int getNumber(int step) {
        return firstNumber + step;
    }

    List<TimeCategory> getCategories() {
        return categories;
    }

    /** Returns the mean over the processes, as {@link #getPartNs} does. */
    double getDurationNs(int step) {
        return (double) durationSums[step] / Math.max(1, processCounts[step]);
    }

    double getPartNs(int category, int step) {
        return (double) partSums[category][step] / Math.max(1, processCounts[step]);
    }

    /** Returns the slowest of the steps {@code [from, to)}. */
    int findSlowestStep(int from, int to) {
        int slowest = from;
        for (int step = from + 1; step < to; step++) {
            slowest = getDurationNs(step) > getDurationNs(slowest) ? step : slowest;
        }
        return slowest;
    }

    int getProcessCount() {
        return processes.size();
    }

    String getProcessTitle(int process) {
        return processes.get(process).title();
    }

    /**
     * Returns the longest time outside MPI of some processes in some steps. Ranks wait for each other, so their
     * durations are alike, and this time shows which one they wait for.
     */
    double getHeatNs(int fromProcess, int toProcess, int fromStep, int toStep) {
        double maxNs = 0;
        for (long row = (long) fromProcess * heat.length / processes.size();
                row <= (toProcess - 1L) * heat.length / processes.size();
                row++) {
            for (int column = getHeatColumn(fromStep); column <= getHeatColumn(toStep - 1); column++) {
                maxNs = Math.max(maxNs, heat[(int) row][column]);
            }
        }
        return maxNs;
    }

    double getMinHeatNs() {
        return minHeatNs;
    }

    double getMaxHeatNs() {
        return maxHeatNs;
    }

    /** Returns the times of a step in {@code process}, or empty if that has fewer steps. */
    Optional<TimeRange> findTimeRange(int process, int step) {
        ProcessSteps steps = processes.get(process).getSteps().all();
        return steps.findSpan(new StepRange(getNumber(step), getNumber(step)));
    }
}
