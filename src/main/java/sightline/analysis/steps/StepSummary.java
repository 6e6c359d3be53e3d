package sightline.analysis.steps;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import sightline.analysis.calltree.CallTree;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.ProcessTimeRange;
import sightline.model.TracedProcess;
import sightline.util.Parallel;
import sightline.util.TimeRange;

/** Groups the steps of a run by their class, and by the activities that only some of them have. */
public final class StepSummary {
    /** The growth of slow steps is attributed to the deepest node that has this fraction of it. */
    private static final double MIN_GROWTH_FRACTION = 0.4;

    private final RunSteps runSteps;
    private final GroupMap<StepClass, StepGroup> byClass = new GroupMap<>(StepGroup::new);
    private final GroupMap<List<String>, StepGroup> byActivity = new GroupMap<>(StepGroup::new);
    private int processCount;
    private long stepCount;
    private long timeNs;
    private long slowStepCount;
    private long slowTimeNs;
    private boolean hostRunsAhead;

    public StepSummary(RunSteps runSteps) {
        this.runSteps = runSteps;
    }

    /** Needs the events of {@link CallTreeWalker#REQUIREMENTS}. */
    public void addProcess(ScopedProcess scoped) {
        ScopedSteps steps = ScopedSteps.selectSteps(runSteps.getSteps(scoped.getProcess()), scoped);
        if (!steps.isEmpty()) {
            new ProcessSummary(scoped, steps).addGroups();
        }
    }

    private final class ProcessSummary {
        private final TracedProcess process;
        private final ScopedSteps steps;
        private final StepPattern pattern;
        private final CallTree<StepCosts> root;

        ProcessSummary(ScopedProcess scoped, ScopedSteps steps) {
            this.steps = steps;
            process = scoped.getProcess();
            pattern = new StepPattern(steps);
            root = StepCosts.buildTree(scoped, steps, pattern);
        }

        void addGroups() {
            processCount++;
            hostRunsAhead |= steps.isHostAhead(process);
            stepCount += steps.size();
            timeNs += steps.durations().streamValues().sum();
            LongSummaryStatistics slow =
                    summarizeSteps(IntStream.range(0, steps.size()).filter(pattern::isSlow));
            slowStepCount += slow.getCount();
            slowTimeNs += slow.getSum();
            Parallel.runTasks(
                    List.<Runnable>of(
                            () -> IntStream.range(0, pattern.getClasses().size())
                                    .forEach(this::addClass),
                            () -> root.getChildren().forEach(node -> addActivities(node, steps.size()))),
                    Runnable::run);
        }

        private IntStream streamClass(int classId) {
            return IntStream.range(0, steps.size()).filter(position -> pattern.getClassId(position) == classId);
        }

        private LongSummaryStatistics summarizeSteps(IntStream positions) {
            return positions.mapToLong(steps.durations()::get).summaryStatistics();
        }

        private ProcessTimeRange findLongestStep(IntStream positions) {
            TimeRange times = steps.getTimeRange(positions
                    .reduce((first, second) ->
                            steps.durations().get(second) > steps.durations().get(first) ? second : first)
                    .orElseThrow());
            return ProcessTimeRange.createForProcess(process, times.fromNs(), times.toNs());
        }

        private void addClass(int classId) {
            LongSummaryStatistics durations = summarizeSteps(streamClass(classId));
            if (durations.getCount() == 0) {
                return;
            }
            StepClass stepClass = pattern.getClasses().get(classId);
            StepGroup group = byClass.getOrCreate(stepClass);
            group.addProcess(
                    (int) durations.getCount(),
                    durations.getSum(),
                    stepClass.period(),
                    findLongestStep(streamClass(classId)));
            LongSummaryStatistics usual = summarizeSteps(streamClass(0));
            if (classId > 0 && usual.getCount() > 0) {
                double usualWeight = (double) durations.getCount() / usual.getCount();
                addGrowth(group, classId, usualWeight, durations.getSum() - usualWeight * usual.getSum());
            }
        }

        /** {@code usualWeight} scales the totals of the usual steps to as many steps as the class has. */
        private void addGrowth(StepGroup group, int classId, double usualWeight, double excessNs) {
            double sign = Math.signum(excessNs);
            ToDoubleFunction<CallTree<StepCosts>> growth = node -> Math.max(
                    sign
                            * (node.getValue().getHostNs(classId)
                                    - usualWeight * node.getValue().getHostNs(0)),
                    sign
                            * (node.getValue().getGpuNs(classId)
                                    - usualWeight * node.getValue().getGpuNs(0)));
            CallTree<StepCosts> deepest = root;
            while (true) {
                Optional<CallTree<StepCosts>> child = deepest.getChildren().stream()
                        .max(Comparator.comparingDouble(growth))
                        .filter(largest -> growth.applyAsDouble(largest) >= MIN_GROWTH_FRACTION * Math.abs(excessNs));
                if (child.isEmpty()) {
                    break;
                }
                deepest = child.orElseThrow();
            }
            group.addGrowth(
                    excessNs,
                    deepest.getPath(),
                    deepest.equals(root) ? excessNs : sign * growth.applyAsDouble(deepest));
        }

        /** Adds the nodes that are missing from some of the {@code parentStepCount} steps of their parent. */
        private void addActivities(CallTree<StepCosts> node, int parentStepCount) {
            StepCosts costs = node.getValue();
            if (costs.getStepCount() > 0 && costs.getStepCount() < parentStepCount) {
                IntList numbers = IntArrayList.toList(costs.streamPositions().map(steps::getNumber));
                int period = Period.findPeriod(numbers, steps.getNumber(0), steps.getNumber(steps.size() - 1), 2)
                        .filter(found -> 2 * found.countSteps(numbers) > numbers.size())
                        .map(Period::length)
                        .orElse(0);
                byActivity
                        .getOrCreate(node.getPath())
                        .addProcess(
                                numbers.size(), costs.getCostNs(), period, findLongestStep(costs.streamPositions()));
            }
            node.getChildren().forEach(child -> addActivities(child, costs.getStepCount()));
        }
    }

    public void merge(StepSummary other) {
        byClass.merge(other.byClass, StepGroup::merge);
        byActivity.merge(other.byActivity, StepGroup::merge);
        processCount += other.processCount;
        stepCount += other.stepCount;
        timeNs += other.timeNs;
        slowStepCount += other.slowStepCount;
        slowTimeNs += other.slowTimeNs;
        hostRunsAhead |= other.hostRunsAhead;
    }

    /** Returns groups that partition the steps of each process. */
    public Map<StepClass, StepGroup> getGroupsByClass() {
        return byClass.asMap();
    }

    /** Returns groups by the path of a node in the call tree. Their times are those of the activity alone. */
    public Map<List<String>, StepGroup> getGroupsByActivity() {
        return byActivity.asMap();
    }

    public long getStepsPerProcess() {
        return Math.round((double) stepCount / processCount);
    }

    public int getProcessCount() {
        return processCount;
    }

    /** Returns the time of all steps of all processes. */
    public long getTimeNs() {
        return timeNs;
    }

    /** Returns what the steps are, and the share of the slow ones if there are any. */
    public List<Diagnostic> getDiagnostics() {
        List<Diagnostic> diagnostics = new ArrayList<>(runSteps.getDiagnostics());
        if (slowStepCount > 0) {
            diagnostics.add(DiagnosticCode.SLOW_STEPS.create(
                    Math.max(1, Math.round((double) slowStepCount / processCount)),
                    getStepsPerProcess(),
                    Math.round(100.0 * slowTimeNs / timeNs)));
        }
        if (hostRunsAhead) {
            diagnostics.add(DiagnosticCode.HOST_RUNS_AHEAD.create());
        }
        return diagnostics;
    }
}
