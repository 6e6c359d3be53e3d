package sightline.report;

import java.util.function.UnaryOperator;
import sightline.analysis.scope.ScopedProcess;
import sightline.table.Table;

/** Gives another aggregator a view of each process. */
final class ViewAggregator<A extends Aggregator<A>> implements Aggregator<ViewAggregator<A>> {
    private final Aggregator<A> delegate;
    private final UnaryOperator<ScopedProcess> view;

    ViewAggregator(Aggregator<A> delegate, UnaryOperator<ScopedProcess> view) {
        this.delegate = delegate;
        this.view = view;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        delegate.addProcess(view.apply(scoped));
    }

    @Override
    @SuppressWarnings("unchecked") // An aggregator is of its own type parameter.
    public void merge(ViewAggregator<A> other) {
        delegate.merge((A) other.delegate);
    }

    @Override
    public Table buildTable() {
        return delegate.buildTable();
    }
}
