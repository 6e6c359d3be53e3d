package sightline.report.events;

import it.unimi.dsi.fastutil.HashCommon;
import org.jspecify.annotations.Nullable;
import sightline.analysis.scope.Scope;
import sightline.analysis.scope.ScopedProcess;
import sightline.model.EventDescriptor;
import sightline.model.EventTable;
import sightline.model.GpuOp;
import sightline.model.KernelOrigin;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.TracedProcess;

/** The cells that depend only on the descriptor of an event. It caches a limited number. Thread-safe. */
final class DescriptorTexts {
    private static final int MAX_CACHED_DESCRIPTORS = 1 << 14;

    private final Scope scope;
    private final EventTable<?> table;
    private final TracedProcess process;
    private final @Nullable Texts[] cache;

    /** {@code location} and {@code variable} are those of the descriptor itself, or null. */
    record Texts(
            int descriptorId,
            String kind,
            String name,
            @Nullable String location,
            @Nullable String variable) {}

    DescriptorTexts(ScopedProcess scoped, EventTable<?> table) {
        scope = scoped.getScope();
        this.table = table;
        process = scoped.getProcess();
        cache = new Texts
                [HashCommon.nextPowerOfTwo(Math.clamp(table.getDescriptors().size(), 2, MAX_CACHED_DESCRIPTORS))];
    }

    Texts getTexts(int row) {
        int id = table.getDescriptorId(row);
        Texts texts = cache[id & (cache.length - 1)];
        if (texts == null || texts.descriptorId != id) {
            texts = createTexts(id, table.getDescriptors().get(id));
            cache[id & (cache.length - 1)] = texts;
        }
        return texts;
    }

    private Texts createTexts(int id, EventDescriptor descriptor) {
        String location = switch (descriptor) {
            case OpenAccSite site -> site.formatLocation();
            case GpuOp.Kernel kernel
            when process.getEvents().getOpenAcc().isEmpty() ->
                process.findKernelOrigin(kernel)
                        .map(KernelOrigin::formatLocation)
                        .orElse(null);
            default -> null;
        };
        String variable = descriptor instanceof OpenAccSite site
                        && site.kind() != OpenAccKind.ENQUEUE_LAUNCH
                        && !site.detail().isEmpty()
                ? site.detail()
                : null;
        return new Texts(
                id,
                descriptor.getEventKind().getId(),
                scope.normalizeDescriptor(descriptor).getShortName(),
                location,
                variable);
    }
}
