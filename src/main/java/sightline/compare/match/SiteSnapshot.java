package sightline.compare.match;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import sightline.model.LaunchConfig;
import sightline.model.OpenAccSite;

/** The immutable form of a {@link SiteCatalog}, in a fixed order and in a size that does not depend on the number of events. */
public record SiteSnapshot(List<Site> sites, List<Kernel> kernels, boolean usesDirectives, boolean isFromNvprof) {
    /** A kernel whose grid follows its data can have another configuration in every launch. */
    private static final int MAX_LAUNCH_CONFIGS = 16;

    public record Site(OpenAccSite site, Stats stats) {}

    public record Kernel(String name, Stats stats) {}

    /** The fields of {@link SiteStats}. */
    public record Stats(
            long callCount,
            int processCount,
            long bytes,
            long kernelTimeNs,
            boolean outermost,
            Optional<OpenAccSite> enclosingSite,
            List<String> kernels,
            List<LaunchConfig> launchConfigs) {
        Stats(SiteStats stats) {
            this(
                    stats.callCount,
                    stats.processCount,
                    stats.bytes,
                    stats.kernelTimeNs,
                    stats.outermost,
                    Optional.ofNullable(stats.enclosingSite),
                    List.copyOf(stats.kernels),
                    stats.launchConfigs.stream()
                            .sorted(Comparator.comparingLong(LaunchConfig::getThreadCount)
                                    .thenComparing(LaunchConfig::toString))
                            .limit(MAX_LAUNCH_CONFIGS)
                            .toList());
        }

        SiteStats restoreStats() {
            SiteStats stats = new SiteStats();
            stats.callCount = callCount;
            stats.processCount = processCount;
            stats.bytes = bytes;
            stats.kernelTimeNs = kernelTimeNs;
            stats.outermost = outermost;
            stats.enclosingSite = enclosingSite.orElse(null);
            stats.kernels.addAll(kernels);
            stats.launchConfigs.addAll(launchConfigs);
            return stats;
        }
    }
}
