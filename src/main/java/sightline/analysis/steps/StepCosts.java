package sightline.analysis.steps;

import java.util.Arrays;
import java.util.stream.IntStream;
import sightline.analysis.calltree.CallTree;
import sightline.analysis.calltree.CallTreeWalker;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.util.BinarySearch;

/** The time of a call tree's node in each class of steps, and the steps in which it occurs. */
final class StepCosts {
    private final long[] hostNs;
    private final long[] gpuNs;

    /** The positions among the steps in scope, as half-open intervals. */
    private final IntervalSet.Builder positions = new IntervalSet.Builder();

    private int lastPosition = -1;

    private StepCosts(int classCount) {
        hostNs = new long[classCount];
        gpuNs = new long[classCount];
    }

    /** Returns the call tree of the steps of a process, with inclusive times. */
    static CallTree<StepCosts> buildTree(ScopedProcess scoped, ScopedSteps steps, StepPattern pattern) {
        CallTree<StepCosts> root =
                new CallTree<>(() -> new StepCosts(pattern.getClasses().size()));
        CallTreeWalker.walkProcess(scoped.withCountersFolded(), root, new Recorder(steps, pattern));
        root.accumulateUpward((parent, child) -> {
            Arrays.setAll(parent.hostNs, classId -> parent.hostNs[classId] + child.hostNs[classId]);
            Arrays.setAll(parent.gpuNs, classId -> parent.gpuNs[classId] + child.gpuNs[classId]);
        });
        return root;
    }

    private static final class Recorder implements CallTreeWalker.Visitor<StepCosts> {
        private final ScopedSteps steps;
        private final StepPattern pattern;

        /** The first step that ends after the latest time, with its bounds and the end of the previous one. */
        private int position;

        private long previousEndNs = Long.MAX_VALUE;
        private long startNs;
        private long endNs;

        Recorder(ScopedSteps steps, StepPattern pattern) {
            this.steps = steps;
            this.pattern = pattern;
        }

        private void moveTo(long timeNs) {
            if (timeNs < previousEndNs || timeNs >= endNs) {
                position = BinarySearch.findFirstNear(
                        timeNs < previousEndNs ? 0 : position,
                        steps.size(),
                        index -> steps.getTimeRange(index).toNs() > timeNs);
                previousEndNs = position == 0
                        ? Long.MIN_VALUE
                        : steps.getTimeRange(position - 1).toNs();
                startNs = position == steps.size()
                        ? Long.MAX_VALUE
                        : steps.getTimeRange(position).fromNs();
                endNs = position == steps.size()
                        ? Long.MAX_VALUE
                        : steps.getTimeRange(position).toNs();
            }
        }

        @Override
        public void visitHostEvent(CallTree<StepCosts> node, EventTable<?> table, int row, long durationNs) {
            // A node occurs in the steps in which it or a descendant has time.
        }

        @Override
        public void visitSelfTime(CallTree<StepCosts> node, long fromNs, long toNs) {
            for (moveTo(fromNs); startNs < toNs; moveTo(endNs)) {
                node.getValue().hostNs[pattern.getClassId(position)] +=
                        Math.min(toNs, endNs) - Math.max(fromNs, startNs);
                addOccurrence(node);
                if (endNs >= toNs) {
                    return;
                }
            }
        }

        @Override
        public void visitGpuWork(CallTree<StepCosts> node, int row, long launchNs, long durationNs) {
            moveTo(launchNs);
            if (startNs <= launchNs) {
                node.getValue().gpuNs[pattern.getClassId(position)] += durationNs;
                addOccurrence(node);
            }
        }

        private void addOccurrence(CallTree<StepCosts> leaf) {
            for (CallTree<StepCosts> node = leaf;
                    node != null && node.getValue().lastPosition != position;
                    node = node.getParent()) {
                node.getValue().lastPosition = position;
                node.getValue().positions.addInterval(position, position + 1);
            }
        }
    }

    long getHostNs(int classId) {
        return hostNs[classId];
    }

    long getGpuNs(int classId) {
        return gpuNs[classId];
    }

    /** Returns the larger of the host time and the GPU time in all steps. */
    long getCostNs() {
        return Math.max(Arrays.stream(hostNs).sum(), Arrays.stream(gpuNs).sum());
    }

    int getStepCount() {
        return (int) positions.build().getLengthNs();
    }

    IntStream streamPositions() {
        IntervalSet runs = positions.build();
        return IntStream.range(0, runs.size())
                .flatMap(run -> IntStream.range((int) runs.getStartNs(run), (int) runs.getEndNs(run)));
    }
}
