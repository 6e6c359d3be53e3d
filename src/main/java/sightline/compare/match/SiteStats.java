package sightline.compare.match;

import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sightline.model.GpuOp;
import sightline.model.LaunchConfig;
import sightline.model.OpenAccSite;

/** The statistics of one {@link OpenAccSite} over all processes. */
final class SiteStats {
    long callCount;
    int processCount;
    long bytes;
    long kernelTimeNs;
    /** Whether any of the events is not nested in another. */
    boolean outermost;
    /** The outermost event around the first nested one. */
    @Nullable
    OpenAccSite enclosingSite;

    final Set<String> kernels = new TreeSet<>();
    final Set<LaunchConfig> launchConfigs = new HashSet<>();

    private int lastProcess = -1;

    void recordProcess(int process) {
        processCount += process == lastProcess ? 0 : 1;
        lastProcess = process;
    }

    void recordLaunch(GpuOp.Kernel kernel) {
        kernels.add(kernel.name());
        if (kernel.launchConfig() != null) {
            launchConfigs.add(kernel.launchConfig());
        }
    }
}
