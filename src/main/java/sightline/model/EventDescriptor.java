package sightline.model;

/** The attributes of an event other than its times, track and numeric columns. Equal events share one instance. */
public sealed interface EventDescriptor
        permits OpenAccSite,
                CallStack,
                CounterDelta,
                CudaCall,
                GpuMetric,
                GpuOp,
                MpiCall,
                NamedEvent,
                NvtxRange,
                PageFault {
    EventKind getEventKind();

    /** Returns the name in reports. It is text from a trace, so every output must escape it. */
    String name();

    /** Returns the name in event tables and in the GUI. */
    default String getShortName() {
        return name();
    }

    default EventCategory getCategory() {
        return getEventKind().getCategory();
    }
}
