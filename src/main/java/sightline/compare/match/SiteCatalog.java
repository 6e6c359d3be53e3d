package sightline.compare.match;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import sightline.model.EventKind;
import sightline.model.KernelOrigin;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.ProgrammingModel;
import sightline.model.Session;
import sightline.model.TracedProcess;

/** The directives and kernels of one run with their features. It covers all events, regardless of the scope. */
public final class SiteCatalog {
    public static final Set<EventKind> REQUIREMENTS = EventKind.withGpuWork(EventKind.OPENACC, EventKind.CUDA_CALLS);

    private final Map<OpenAccSite, SiteStats> sites = new LinkedHashMap<>();
    private final Map<String, SiteStats> kernels = new LinkedHashMap<>();
    private int processCount;
    private boolean usesDirectives;
    private boolean isFromNvprof;

    public static SiteCatalog fromSnapshot(SiteSnapshot snapshot) {
        SiteCatalog catalog = new SiteCatalog();
        snapshot.sites()
                .forEach(site -> catalog.sites.put(site.site(), site.stats().restoreStats()));
        snapshot.kernels()
                .forEach(kernel ->
                        catalog.kernels.put(kernel.name(), kernel.stats().restoreStats()));
        catalog.usesDirectives = snapshot.usesDirectives();
        catalog.isFromNvprof = snapshot.isFromNvprof();
        return catalog;
    }

    public SiteSnapshot createSnapshot() {
        return new SiteSnapshot(
                sites.entrySet().stream()
                        .sorted(Map.Entry.comparingByKey(Comparator.comparing(OpenAccSite::file)
                                .thenComparingInt(OpenAccSite::line)
                                .thenComparing(OpenAccSite::name)
                                .thenComparing(OpenAccSite::function)))
                        .map(site -> new SiteSnapshot.Site(site.getKey(), new SiteSnapshot.Stats(site.getValue())))
                        .toList(),
                new TreeMap<>(kernels)
                        .entrySet().stream()
                                .map(kernel -> new SiteSnapshot.Kernel(
                                        kernel.getKey(), new SiteSnapshot.Stats(kernel.getValue())))
                                .toList(),
                usesDirectives,
                isFromNvprof);
    }

    public void addProcess(TracedProcess process) {
        ProcessSites totals = ProcessSites.findOrBuild(process);
        totals.sites().forEach(this::addSite);
        totals.kernels().forEach(this::addKernel);
        usesDirectives |= process.getProgrammingModel() != ProgrammingModel.CUDA;
        isFromNvprof |= process.getInfo().session().tool().equals(Session.NVPROF);
        processCount++;
    }

    boolean isFromNvprof() {
        return isFromNvprof;
    }

    private void addSite(ProcessSites.SiteTotals totals) {
        SiteStats stats = sites.computeIfAbsent(totals.site(), _ -> new SiteStats());
        stats.recordProcess(processCount);
        stats.callCount += totals.callCount();
        stats.bytes += totals.bytes();
        stats.kernelTimeNs += totals.kernelTimeNs();
        stats.outermost |= totals.outermost();
        stats.enclosingSite = stats.enclosingSite == null ? totals.enclosingSite() : stats.enclosingSite;
        totals.kernels().forEach(stats::recordLaunch);
    }

    private void addKernel(ProcessSites.KernelTotals totals) {
        SiteStats stats = kernels.computeIfAbsent(totals.kernel().name(), _ -> new SiteStats());
        stats.recordProcess(processCount);
        stats.recordLaunch(totals.kernel());
        stats.callCount += totals.callCount();
        stats.kernelTimeNs += totals.kernelTimeNs();
    }

    Map<OpenAccSite, SiteStats> getSites() {
        return sites;
    }

    Map<String, SiteStats> getKernels() {
        return kernels;
    }

    /** Returns the kernels that OpenACC events attribute to directives in the user's source. */
    Set<String> getDirectiveKernels() {
        return sites.entrySet().stream()
                .filter(site ->
                        site.getKey().kind() == OpenAccKind.ENQUEUE_LAUNCH && SourceLine.isInUserSource(site.getKey()))
                .flatMap(site -> site.getValue().kernels.stream())
                .collect(Collectors.toSet());
    }

    /** Infers launch sites from the kernel names that contain a function and a line. */
    Map<OpenAccSite, SiteStats> inferSitesFromKernels(Set<String> excluded) {
        Map<OpenAccSite, SiteStats> inferred = new LinkedHashMap<>();
        kernels.forEach((name, stats) -> KernelOrigin.parseKernelName(name)
                .filter(_ -> usesDirectives && !excluded.contains(name))
                .map(origin -> new OpenAccSite(OpenAccKind.ENQUEUE_LAUNCH, "", origin.line(), origin.function(), name))
                .ifPresent(site -> inferred.put(site, stats)));
        return inferred;
    }
}
