package sightline.analysis.kernel;

import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import sightline.analysis.correlation.EventOrigins;
import sightline.model.EventCategory;
import sightline.model.EventRef;
import sightline.model.Gpu;
import sightline.model.GpuOp;
import sightline.model.LaunchConfig;
import sightline.util.Units;

/**
 * A kernel with one launch configuration.
 *
 * @param spillBytes the local memory of each thread, for spilled registers and local arrays; 0 if none can be inferred
 * @param isOpenAcc whether the grid and the block are gangs, workers and vector lanes
 */
public record KernelLaunch(
        String name, @Nullable LaunchConfig config, Optional<Occupancy> occupancy, int spillBytes, boolean isOpenAcc) {
    public static KernelLaunch describeLaunch(EventRef event, SpillInference spills) {
        GpuOp.Kernel kernel = (GpuOp.Kernel) event.getDescriptor();
        Gpu gpu = event.process().getGpu(event.table().getTrack(event.row()));
        return new KernelLaunch(
                kernel.name(),
                kernel.launchConfig(),
                Optional.ofNullable(kernel.launchConfig()).flatMap(config -> Occupancy.computeOccupancy(config, gpu)),
                spills.getSpillBytes(event.row()),
                event.process()
                        .findKernelOrigin(kernel)
                        .map(origin -> !origin.openMp())
                        .orElseGet(() -> EventOrigins.findEnclosingDirectives(event)
                                .anyMatch(
                                        directive -> directive.getDescriptor().getCategory() == EventCategory.LAUNCH)));
    }

    /** Returns the properties that a comparison reports, by name. Unknown ones are absent. */
    public SequencedMap<String, String> formatProperties() {
        SequencedMap<String, String> properties = new LinkedHashMap<>();
        if (config != null) {
            properties.put("registers", Integer.toString(config.registers()));
            properties.put("grid", config.grid().formatExtent());
            properties.put("block", config.block().formatExtent());
            properties.put("shared memory", Units.formatBytes(config.getSharedBytes()));
            occupancy.ifPresent(known -> properties.put("occupancy", known.formatPercent()));
            properties.put("inferred spills", spillBytes > 0 ? Units.formatBytes(spillBytes) : "none");
        }
        return properties;
    }
}
