package sightline.analysis.calltree;

import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;

/** The CPU samples of a run as a tree of functions. */
public final class SampleTree {
    /** {@code self} has the samples in the function itself, which in a bottom-up tree only the top level has. */
    public record Samples(SampleCounts self, SampleCounts total) {
        Samples() {
            this(new SampleCounts(), new SampleCounts());
        }
    }

    /**
     * The form of a tree.
     *
     * @param isBottomUp whether the children of a function are its callers
     * @param showsLibraries whether the frames of libraries and runtimes are nodes
     */
    public record View(boolean isBottomUp, boolean showsLibraries) {}

    /** Stacks that are nearly all distinct would give a node for each frame of each sample. */
    private static final int MAX_NODES = 20_000;

    /** Beyond this many distinct paths, they are cut to a lower depth. */
    private static final int MAX_PATHS = 100_000;

    private static final CallLabel DEEPER_FUNCTIONS = new CallLabel(CallLabel.Kind.PLACEHOLDER, "(deeper functions)");
    private static final CallLabel RARE_FUNCTIONS =
            new CallLabel(CallLabel.Kind.PLACEHOLDER, "(functions with few samples)");

    private final View view;

    private final ObjectOpenHashSet<CallLabel> labelPool = new ObjectOpenHashSet<>();
    private GroupMap<List<CallLabel>, SampleCounts> countsByPath = new GroupMap<>(SampleCounts::new);
    private int maxDepth = CallTree.MAX_DEPTH;
    private long idleWorkerCount;

    public SampleTree(View view) {
        this.view = view;
    }

    /** {@code steps} is as for {@link SampleCounts#forEachStack}. */
    public void addProcess(ScopedProcess scoped, IntervalSet steps) {
        SampleCounts.forEachStack(scoped, steps, (stack, counts) -> {
            if (StackFilter.isIdleWorker(stack)) {
                idleWorkerCount += counts.getCount();
            } else {
                List<CallLabel> labels = StackFilter.createLabels(stack, view.showsLibraries());
                addPath(
                        (view.isBottomUp() ? labels.reversed() : labels)
                                .stream().map(labelPool::addOrGet).toList(),
                        counts);
            }
        });
    }

    private void addPath(List<CallLabel> path, SampleCounts counts) {
        countsByPath
                .getOrCreate(
                        path.size() <= maxDepth
                                ? path
                                : Stream.concat(path.stream().limit(maxDepth), Stream.of(DEEPER_FUNCTIONS))
                                        .toList())
                .addCounts(counts);
        if (countsByPath.asMap().size() > MAX_PATHS && maxDepth > 1) {
            cutPaths(maxDepth / 2);
        }
    }

    private void cutPaths(int depth) {
        Map<List<CallLabel>, SampleCounts> longer = countsByPath.asMap();
        countsByPath = new GroupMap<>(SampleCounts::new);
        maxDepth = depth;
        longer.forEach(this::addPath);
    }

    public void merge(SampleTree other) {
        idleWorkerCount += other.idleWorkerCount;
        if (other.maxDepth < maxDepth) {
            cutPaths(other.maxDepth);
        }
        other.countsByPath.asMap().forEach(this::addPath);
    }

    /** If the tree is too large, the functions with the fewest samples share one node below each parent. */
    public CallTree<Samples> buildTree() {
        for (long minCount = 1; ; minCount *= 2) {
            CallTree<Samples> root = new CallTree<>(Samples::new);
            if (addSubtree(root, countsByPath.asMap().entrySet(), minCount, MAX_NODES) > 0) {
                return root;
            }
        }
    }

    /** Adds the {@code paths} that lead through {@code node}. Returns what is left of {@code nodeBudget}, and stops at 0. */
    private int addSubtree(
            CallTree<Samples> node,
            Collection<Map.Entry<List<CallLabel>, SampleCounts>> paths,
            long minCount,
            int nodeBudget) {
        boolean isLeaf = node.getLabel().equals(RARE_FUNCTIONS);
        GroupMap<CallLabel, List<Map.Entry<List<CallLabel>, SampleCounts>>> pathsByChild =
                new GroupMap<>(ArrayList::new);
        for (Map.Entry<List<CallLabel>, SampleCounts> path : paths) {
            boolean endsHere = isLeaf || path.getKey().size() == node.getDepth();
            node.getValue().total.addCounts(path.getValue());
            if (view.isBottomUp() ? node.getDepth() == 1 : endsHere) {
                node.getValue().self.addCounts(path.getValue());
            }
            if (!endsHere) {
                pathsByChild.getOrCreate(path.getKey().get(node.getDepth())).add(path);
            }
        }
        GroupMap<CallLabel, List<Map.Entry<List<CallLabel>, SampleCounts>>> children = new GroupMap<>(ArrayList::new);
        pathsByChild
                .asMap()
                .forEach((label, childPaths) -> children.getOrCreate(
                                childPaths.stream()
                                                        .mapToLong(path ->
                                                                path.getValue().getCount())
                                                        .sum()
                                                < minCount
                                        ? RARE_FUNCTIONS
                                        : label)
                        .addAll(childPaths));
        int remainingBudget = nodeBudget - 1;
        for (CallLabel label : children.asMap().keySet()) {
            if (remainingBudget > 0) {
                remainingBudget = addSubtree(
                        node.getOrCreateChild(label), children.getOrCreate(label), minCount, remainingBudget);
            }
        }
        return remainingBudget;
    }

    /** Returns the number of samples that the tree omits. */
    public long getIdleWorkerCount() {
        return idleWorkerCount;
    }
}
