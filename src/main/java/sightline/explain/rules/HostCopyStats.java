package sightline.explain.rules;

import sightline.analysis.correlation.LaunchedWork;
import sightline.model.EventCategory;
import sightline.model.EventColumn;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.MemoryKind;

/** Collects the host-device copies in a size range that no previous finding accounts for. */
final class HostCopyStats {
    private final FindingBuilder builder;
    private long bytes;
    private long durationNs;
    private long pageableTimeNs;

    HostCopyStats(ProcessRuleContext context, long minBytes, long limitBytes) {
        builder = new FindingBuilder(context);
        EventTable<GpuOp> work = context.getGpuWork();
        boolean[] isHostCopy = work.matchDescriptors(op -> op instanceof GpuOp.Copy copy
                && (copy.kind().isUpload() || copy.kind().isDownload()));
        boolean[] isPageable = work.matchDescriptors(op -> op instanceof GpuOp.Copy copy
                && (copy.source() == MemoryKind.PAGEABLE || copy.target() == MemoryKind.PAGEABLE));
        LaunchedWork launched = context.getLaunchedWork();
        for (int position = 0; position < launched.size(); position++) {
            int row = launched.getWorkRow(position);
            long sizeBytes = work.getValue(EventColumn.BYTES, row);
            if (sizeBytes >= minBytes
                    && sizeBytes < limitBytes
                    && isHostCopy[work.getDescriptorId(row)]
                    && !context.isAttributed(launched.getCallRow(position))
                    && !isKernelArgument(context, row, launched.getCallRow(position))) {
                int call = launched.getCallRow(position);
                long copyNs = work.getDurationNs(row);
                builder.addCopy(context.getCallSite(call), row, call);
                bytes += sizeBytes;
                durationNs += copyNs;
                pageableTimeNs += isPageable[work.getDescriptorId(row)] ? copyNs : 0;
            }
        }
    }

    /** The runtime uploads those itself, so no data clause can remove them. */
    private static boolean isKernelArgument(ProcessRuleContext context, int row, int call) {
        return context.getGpuWork().getBytes(row) < Thresholds.SMALL_COPY_BYTES
                && context.isInComputeConstruct(call)
                && context.getGpuWork().getDescriptor(row).getCategory() == EventCategory.UPLOAD;
    }

    FindingBuilder getFindingBuilder() {
        return builder;
    }

    long getBytes() {
        return bytes;
    }

    long getDurationNs() {
        return durationNs;
    }

    boolean isMostlyPageable() {
        return 2 * pageableTimeNs > durationNs;
    }
}
