package sightline.compare.match;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.OpenAccSite;
import sightline.model.TracedProcess;

/**
 * The part of an index that has the totals of each OpenACC site and each kernel of one process, over all its events.
 *
 * @param sites by descriptor id
 * @param kernels only the descriptors of the GPU work that are kernels
 */
public record ProcessSites(List<SiteTotals> sites, List<KernelTotals> kernels) {
    /**
     * The totals of one site.
     *
     * @param enclosingSite the outermost event around the first nested one
     * @param kernels those that it launched
     */
    record SiteTotals(
            OpenAccSite site,
            long callCount,
            boolean outermost,
            @Nullable OpenAccSite enclosingSite,
            long bytes,
            long kernelTimeNs,
            List<GpuOp.Kernel> kernels) {}

    record KernelTotals(GpuOp.Kernel kernel, long callCount, long kernelTimeNs) {}

    public static ProcessSites findOrBuild(TracedProcess process) {
        return process.findOrBuildPart(
                "sites", SiteCatalog.REQUIREMENTS, ProcessSites.class, () -> new Scan(process).build());
    }

    private static final class Totals {
        private final IntSet kernelIds = new IntOpenHashSet(0);
        private long callCount;
        private long bytes;
        private long kernelTimeNs;
        private boolean outermost;
        private @Nullable OpenAccSite enclosingSite;
    }

    private static final class Scan {
        private final TracedProcess process;
        private final EventTable<OpenAccSite> events;
        private final EventTable<GpuOp> work;
        private final Totals[] bySite;
        private final Totals[] byWork;

        Scan(TracedProcess process) {
            this.process = process;
            events = process.getEvents().getOpenAcc();
            work = process.getEvents().getGpuWork();
            bySite = Stream.generate(Totals::new)
                    .limit(events.getDescriptors().size())
                    .toArray(Totals[]::new);
            byWork = Stream.generate(Totals::new)
                    .limit(work.getDescriptors().size())
                    .toArray(Totals[]::new);
        }

        ProcessSites build() {
            addSites();
            boolean[] isKernel = work.matchDescriptors(GpuOp.Kernel.class::isInstance);
            addWork(isKernel);
            return new ProcessSites(
                    IntStream.range(0, bySite.length)
                            .mapToObj(id -> new SiteTotals(
                                    events.getDescriptors().get(id),
                                    bySite[id].callCount,
                                    bySite[id].outermost,
                                    bySite[id].enclosingSite,
                                    bySite[id].bytes,
                                    bySite[id].kernelTimeNs,
                                    bySite[id]
                                            .kernelIds
                                            .intStream()
                                            .mapToObj(this::getKernel)
                                            .toList()))
                            .toList(),
                    IntStream.range(0, byWork.length)
                            .filter(id -> isKernel[id])
                            .mapToObj(id ->
                                    new KernelTotals(getKernel(id), byWork[id].callCount, byWork[id].kernelTimeNs))
                            .toList());
        }

        private GpuOp.Kernel getKernel(int descriptorId) {
            return (GpuOp.Kernel) work.getDescriptors().get(descriptorId);
        }

        private void addSites() {
            int outer = 0;
            for (int row = 0; row < events.size(); row++) {
                Totals totals = bySite[events.getDescriptorId(row)];
                totals.callCount++;
                if (events.getNesting().getParent(row) == EventTable.NONE) {
                    outer = row;
                    totals.outermost = true;
                } else if (totals.enclosingSite == null) {
                    totals.enclosingSite = events.getDescriptor(outer);
                }
            }
        }

        private void addWork(boolean[] isKernel) {
            Totals outside = new Totals();
            for (int row = 0; row < work.size(); row++) {
                int site = events.isEmpty()
                        ? EventTable.NONE
                        : process.findEnclosingOpenAcc(
                                process.getCorrelationIndex().getApiCallRow(row));
                Totals launcher = site == EventTable.NONE ? outside : bySite[events.getDescriptorId(site)];
                int id = work.getDescriptorId(row);
                if (isKernel[id]) {
                    byWork[id].callCount++;
                    byWork[id].kernelTimeNs += work.getDurationNs(row);
                    launcher.kernelTimeNs += work.getDurationNs(row);
                    launcher.kernelIds.add(id);
                } else {
                    launcher.bytes += work.getBytes(row);
                }
            }
        }
    }
}
