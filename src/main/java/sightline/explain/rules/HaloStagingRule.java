package sightline.explain.rules;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.correlation.ThreadEventMerger;
import sightline.analysis.correlation.ThreadEventMerger.Source;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventColumn;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.MpiCall;
import sightline.model.MpiCallArguments;
import sightline.model.TrackKey;
import sightline.util.Units;

/** Detects messages that are copied from the GPU to the host, sent, and copied back, with no kernel in between. */
final class HaloStagingRule implements ProcessRule {
    /** Copies that exceed the messages by more than this factor move other data too. */
    private static final int MAX_COPIED_PER_SENT = 2;

    @Override
    public Optional<Finding> evaluateProcess(ProcessRuleContext context) {
        ScopedProcess scoped = context.getScopedProcess();
        if (scoped.getEvents().getMpiCalls().getDescriptors().stream().noneMatch(MpiCall::isSend)) {
            return Optional.empty();
        }
        ThreadEventMerger merger =
                new ThreadEventMerger(scoped, context.getLaunchedWork(), Set.of(Source.MPI_CALL, Source.LAUNCH));
        Exchanges exchanges = new Exchanges(context);
        for (TrackKey thread : merger.findThreads()) {
            merger.forEachEvent(thread, exchanges);
            exchanges.finishExchange();
        }
        FindingBuilder builder = exchanges.builder;
        if (exchanges.count < Thresholds.MIN_LOOP_ITERATIONS || !builder.exceedsThreshold()) {
            return Optional.empty();
        }
        return Optional.of(builder.buildFinding(
                "staged-messages",
                "MPI messages are staged through the host",
                Units.formatCount(exchanges.count, "exchange") + " copy "
                        + Units.formatBytes(exchanges.stagedBytes / exchanges.count)
                        + " each to the host, send it, and copy what arrives back to the GPU" + builder.formatSites()
                        + ".",
                "Use GPU-aware MPI, and pass it the device buffers"
                        + builder.getProgrammingModel()
                                .selectText(
                                        " inside host_data use_device in place of the updates.",
                                        " inside target data use_device_ptr in place of the updates.",
                                        " inside host_data use_device in place of the copies.",
                                        " in place of the copies.")));
    }

    /** Examines the calls between each two kernel launches of a thread. */
    private static final class Exchanges implements ThreadEventMerger.Visitor {
        private final ProcessRuleContext context;
        private final FindingBuilder builder;
        private final EventTable<GpuOp> work;
        private final EventTable<MpiCall> calls;
        private final GpuOp[] operations;
        private final boolean[] isSend;
        private final IntList copies = new IntArrayList();
        private long downloadedBytes;
        private long sentBytes;
        private boolean uploadsAfterSend;
        private long count;
        private long stagedBytes;

        Exchanges(ProcessRuleContext context) {
            this.context = context;
            builder = new FindingBuilder(context);
            work = context.getGpuWork();
            calls = context.getScopedProcess().getEvents().getMpiCalls();
            operations = work.getDescriptors().toArray(GpuOp[]::new);
            isSend = calls.matchDescriptors(MpiCall::isSend);
        }

        private int getLaunch(int row) {
            return context.getScopedProcess().getProcess().getCorrelationIndex().getApiCallRow(row);
        }

        @Override
        public void visitEvent(Source source, int row, long startNs) {
            if (source == Source.MPI_CALL) {
                MpiCallArguments arguments =
                        context.getScopedProcess().getEvents().getMpiArguments();
                sentBytes += downloadedBytes > 0 && isSend[calls.getDescriptorId(row)]
                        ? Math.max(0, arguments.getValue(EventColumn.BYTES, arguments.getFirstPart(row)))
                        : 0;
            } else if (!(operations[work.getDescriptorId(row)] instanceof GpuOp.Copy copy)) {
                finishExchange();
            } else if (!context.isAttributed(getLaunch(row)) && work.getBytes(row) >= Thresholds.SMALL_COPY_BYTES) {
                boolean isStagedUpload = copy.kind().isUpload() && sentBytes > 0;
                if (copy.kind().isDownload() || isStagedUpload) {
                    copies.add(row);
                    downloadedBytes += isStagedUpload ? 0 : work.getBytes(row);
                    uploadsAfterSend |= isStagedUpload;
                }
            }
        }

        void finishExchange() {
            if (uploadsAfterSend && downloadedBytes <= MAX_COPIED_PER_SENT * sentBytes) {
                count++;
                stagedBytes += downloadedBytes;
                copies.forEach(row -> builder.addCopy(context.getCallSite(getLaunch(row)), row, getLaunch(row)));
            }
            copies.clear();
            downloadedBytes = 0;
            sentBytes = 0;
            uploadsAfterSend = false;
        }
    }
}
