package sightline.analysis.steps;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import sightline.analysis.correlation.LaunchedWork;
import sightline.analysis.correlation.ThreadEventMerger;
import sightline.analysis.correlation.ThreadEventMerger.Source;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.KernelOrigin;
import sightline.model.MpiCall;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.ProcessEvents;
import sightline.model.SourceLocation;
import sightline.model.TrackKey;
import sightline.storage.column.LongColumn;
import sightline.storage.column.LongColumnBuilder;

/**
 * What the busiest thread of a process does, as a sequence of small integers: one symbol for each directive, for each
 * MPI function, and for each kernel that is launched outside a directive.
 *
 * @param weights the kernel time of each symbol
 */
record SymbolSequence(TrackKey thread, LongColumn symbols, LongColumn starts, LongColumn ends, long[] weights) {
    static Optional<SymbolSequence> readSequence(ScopedProcess scoped) {
        ThreadEventMerger merger = new ThreadEventMerger(
                scoped,
                LaunchedWork.findWork(scoped, op -> !op.isMemoryOp() && !KernelOrigin.isRuntimeKernel(op.name())),
                Set.of(Source.MPI_CALL, Source.DIRECTIVE, Source.LAUNCH));
        return merger.findThreads().stream().findFirst().map(thread -> {
            Builder builder = new Builder(scoped.getEvents());
            merger.forEachEvent(thread, builder);
            return builder.build(thread);
        });
    }

    private static final class Builder implements ThreadEventMerger.Visitor {
        /** The data entry before a compute construct, and any other event of its line. Both are part of the construct. */
        private static final int PROLOGUE = -1;

        private static final int EPILOGUE = -2;

        private final EventTable<OpenAccSite> directives;
        private final EventTable<MpiCall> mpiCalls;
        private final EventTable<GpuOp> work;
        private final Map<Object, Integer> symbolsByKey = new HashMap<>();
        private final int[] directiveSymbols;
        private final int[] mpiSymbols;
        private final int[] kernelSymbols;
        private final long[] weights;
        private final LongColumnBuilder symbols = new LongColumnBuilder();
        private final LongColumnBuilder starts = new LongColumnBuilder();
        private final LongColumnBuilder ends = new LongColumnBuilder();
        private int lastSymbol = -1;
        private long lastEndNs = Long.MIN_VALUE;
        private long prologueStartNs = Long.MAX_VALUE;

        Builder(ProcessEvents events) {
            directives = events.getOpenAcc();
            mpiCalls = events.getMpiCalls();
            work = events.getGpuWork();
            Set<SourceLocation> constructs = directives.getDescriptors().stream()
                    .filter(site -> site.kind() == OpenAccKind.COMPUTE_CONSTRUCT)
                    .flatMap(site -> site.findSourceLocation().stream())
                    .collect(Collectors.toSet());
            directiveSymbols = directives.getDescriptors().stream()
                    .mapToInt(site -> site.kind() == OpenAccKind.COMPUTE_CONSTRUCT
                                    || site.findSourceLocation()
                                            .filter(constructs::contains)
                                            .isEmpty()
                            ? internSymbol(List.of(site.kind(), site.formatLocation()))
                            : site.kind() == OpenAccKind.ENTER_DATA ? PROLOGUE : EPILOGUE)
                    .toArray();
            mpiSymbols = internNames(mpiCalls);
            kernelSymbols = internNames(work);
            weights = new long[symbolsByKey.size()];
        }

        private int internSymbol(Object key) {
            return symbolsByKey.computeIfAbsent(key, _ -> symbolsByKey.size());
        }

        private int[] internNames(EventTable<?> table) {
            return table.getDescriptors().stream()
                    .mapToInt(descriptor -> internSymbol(descriptor.name()))
                    .toArray();
        }

        @Override
        public void visitEvent(Source source, int row, long startNs) {
            if (source == Source.LAUNCH) {
                if (startNs >= lastEndNs) {
                    addSymbol(kernelSymbols[work.getDescriptorId(row)], startNs, startNs + 1);
                }
                weights[lastSymbol] += work.getDurationNs(row);
            } else if (source == Source.MPI_CALL) {
                addSymbol(mpiSymbols[mpiCalls.getDescriptorId(row)], startNs, mpiCalls.getEndNs(row));
            } else {
                int symbol = directiveSymbols[directives.getDescriptorId(row)];
                switch (symbol) {
                    case PROLOGUE -> prologueStartNs = Math.min(prologueStartNs, startNs);
                    case EPILOGUE -> lastEndNs = lastSymbol < 0 ? lastEndNs : directives.getEndNs(row);
                    default -> addSymbol(symbol, startNs, directives.getEndNs(row));
                }
            }
        }

        private void addSymbol(int symbol, long startNs, long endNs) {
            if (lastSymbol >= 0) {
                ends.add(lastEndNs);
            }
            symbols.add(symbol);
            starts.add(Math.min(prologueStartNs, startNs));
            lastSymbol = symbol;
            lastEndNs = endNs;
            prologueStartNs = Long.MAX_VALUE;
        }

        SymbolSequence build(TrackKey thread) {
            ends.add(lastEndNs);
            return new SymbolSequence(thread, symbols.build(), starts.build(), ends.build(), weights);
        }
    }
}
