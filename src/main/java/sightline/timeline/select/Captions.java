package sightline.timeline.select;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sightline.model.CallStack;
import sightline.model.CounterDelta;
import sightline.model.CudaCall;
import sightline.model.EventDescriptor;
import sightline.model.EventTable;
import sightline.model.GpuMetric;
import sightline.model.GpuOp;
import sightline.model.KernelNames;
import sightline.model.MpiCall;
import sightline.model.NamedEvent;
import sightline.model.NvtxRange;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.PageFault;
import sightline.model.TracedProcess;
import sightline.util.Units;

/** Formats short event names for boxes and links. */
public final class Captions {
    private Captions() {}

    public static String formatCaption(EventTable<?> table, int row) {
        EventDescriptor descriptor = table.getDescriptor(row);
        if (table.isUnfinished(row)) {
            return formatCaption(descriptor) + " (unfinished)";
        }
        boolean hasSize = descriptor instanceof GpuOp op && op.isMemoryOp() && table.hasSize(row);
        return hasSize
                ? formatCaption(descriptor) + " " + Units.formatBytes((double) table.getBytes(row))
                : formatCaption(descriptor);
    }

    public static String formatCaption(EventDescriptor descriptor) {
        return switch (descriptor) {
            case OpenAccSite site ->
                Stream.of(formatKind(site.kind()), site.formatLocation(), site.detail())
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(" "));
            case GpuOp.Kernel kernel -> KernelNames.stripNamespaces(kernel.name());
            case GpuOp.Copy copy ->
                (copy.isMigration() ? "Unified " : "")
                        + (copy.kind().isUpload() ? "HtoD" : copy.kind().isDownload() ? "DtoH" : "Copy");
            case GpuOp.Graph graph -> "Graph " + graph.id();
            case GpuOp.Memset _ -> "Memset";
            case NvtxRange range -> range.text().stripTrailing();
            case CudaCall _, MpiCall _, CallStack _, NamedEvent _, PageFault _, CounterDelta _, GpuMetric _ ->
                descriptor.name();
        };
    }

    /** Omits the file name for a narrow box, and abbreviates a kernel's name to {@code maxLength} characters. */
    public static String formatShortCaption(TracedProcess process, EventDescriptor descriptor, int maxLength) {
        if (descriptor instanceof OpenAccSite site && site.line() > 0) {
            return formatKind(site.kind()) + " :" + site.line();
        }
        return descriptor instanceof GpuOp.Kernel
                ? process.getKernelNames().abbreviateName(descriptor.name(), maxLength)
                : formatCaption(descriptor);
    }

    private static String formatKind(OpenAccKind kind) {
        return kind.getTitle().toLowerCase(Locale.ROOT).replace("enqueue ", "").replace(" construct", "");
    }
}
