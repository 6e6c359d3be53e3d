package sightline.timeline.select;

import java.util.List;
import sightline.analysis.kernel.KernelLaunch;
import sightline.analysis.kernel.SpillInference;
import sightline.model.EventRef;
import sightline.model.GpuOp;
import sightline.model.LaunchConfig;
import sightline.timeline.select.EventDetails.Property;
import sightline.util.Units;

/** Formats the launch configuration of a kernel, and what follows from it. */
final class KernelDetails {
    private KernelDetails() {}

    static void addLaunch(List<Property> properties, EventRef event, GpuOp.Kernel kernel) {
        LaunchConfig config = kernel.launchConfig();
        if (config == null) {
            return;
        }

        KernelLaunch launch = KernelLaunch.describeLaunch(event, new SpillInference(event.process()));
        properties.add(new Property("Grid", config.grid().formatExtent()));
        properties.add(new Property("Block", config.block().formatExtent()));
        if (launch.isOpenAcc()) {
            properties.add(new Property("Gang/worker/vector", config.formatGangWorkerVector()));
        }
        if (config.registers() > 0) {
            properties.add(new Property("Registers", config.registers() + " a thread"));
        }
        properties.add(new Property("Shared memory", Units.formatBytes(config.getSharedBytes())));
        launch.occupancy().ifPresent(occupancy -> {
            properties.add(new Property("Occupancy", occupancy.formatSummary()));
            properties.add(new Property("Blocks per SM", Integer.toString(occupancy.blocksPerSm())));
            properties.add(new Property("Waves", Units.formatFixed(occupancy.waves(), 2)));
        });
        if (launch.spillBytes() > 0) {
            properties.add(new Property("Spills", Units.formatBytes(launch.spillBytes()) + " a thread (inferred)"));
        }
    }
}
