package sightline.analysis.calltree;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of a tree of calls, with a value of type {@code V}. The root has the empty name. */
public final class CallTree<V> {
    /** Deeper calls count toward their ancestor at this depth, which bounds the length of a path. */
    static final int MAX_DEPTH = 128;

    private final @Nullable CallTree<V> parent;
    private final CallLabel label;
    private final int depth;
    private final Supplier<V> valueFactory;
    private final V value;
    private Map<CallLabel, CallTree<V>> children = Map.of();

    public CallTree(Supplier<V> valueFactory) {
        this(null, new CallLabel(CallLabel.Kind.PLACEHOLDER, ""), valueFactory);
    }

    private CallTree(@Nullable CallTree<V> parent, CallLabel label, Supplier<V> valueFactory) {
        this.parent = parent;
        this.label = label;
        this.valueFactory = valueFactory;
        depth = parent == null ? 0 : parent.depth + 1;
        value = valueFactory.get();
    }

    public CallTree<V> getOrCreateChild(CallLabel childLabel) {
        if (children.isEmpty()) {
            children = LinkedHashMap.newLinkedHashMap(1);
        }
        return children.computeIfAbsent(childLabel, _ -> new CallTree<>(this, childLabel, valueFactory));
    }

    /** Returns null for the root. */
    public @Nullable CallTree<V> getParent() {
        return parent;
    }

    public CallLabel getLabel() {
        return label;
    }

    int getDepth() {
        return depth;
    }

    public V getValue() {
        return value;
    }

    public Collection<CallTree<V>> getChildren() {
        return children.values();
    }

    /** Returns the names from below the root to this node. */
    public List<String> getPath() {
        return Stream.iterate(this, node -> node.parent != null, node -> Objects.requireNonNull(node.parent))
                .map(node -> node.label.name())
                .toList()
                .reversed();
    }

    /** Adds the nodes of {@code other}. {@code combiner} adds its second value to its first. */
    public void merge(CallTree<V> other, BiConsumer<V, V> combiner) {
        combiner.accept(value, other.value);
        other.children.forEach(
                (childLabel, child) -> getOrCreateChild(childLabel).merge(child, combiner));
    }

    /** Passes the value of each node and that of each of its children to {@code combiner}, from the leaves up. */
    public void accumulateUpward(BiConsumer<V, V> combiner) {
        for (CallTree<V> child : getChildren()) {
            child.accumulateUpward(combiner);
            combiner.accept(value, child.value);
        }
    }

    /** Returns the nodes below this one in preorder. */
    public Stream<CallTree<V>> streamDescendants() {
        return getChildren().stream().flatMap(child -> Stream.concat(Stream.of(child), child.streamDescendants()));
    }
}
