package sightline.ui.widget;

import it.unimi.dsi.fastutil.ints.Int2DoubleMap;
import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javafx.beans.value.ObservableValue;
import javafx.geometry.VPos;
import javafx.scene.Scene;
import javafx.scene.image.ImageView;
import javafx.scene.image.PixelBuffer;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;
import javafx.scene.layout.Pane;
import javafx.scene.paint.Color;
import javafx.scene.shape.Rectangle;
import javafx.scene.text.Font;
import javafx.scene.text.FontWeight;
import javafx.scene.text.Text;
import javafx.stage.Window;
import org.jspecify.annotations.Nullable;
import sightline.timeline.draw.FontMetrics;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.PixelSurface;
import sightline.timeline.draw.Surface;

/**
 * Displays a {@link PixelSurface} at device resolution, with its texts as nodes on top. It repaints at most once per
 * pulse.
 */
public final class PixelView extends Pane {
    private final Font plain = Font.font(FontMetrics.FONT_SIZE);
    private final Font bold = Font.font(plain.getFamily(), FontWeight.BOLD, FontMetrics.FONT_SIZE);
    private final Int2DoubleMap glyphWidths = new Int2DoubleOpenHashMap();
    private final ImageView image = new ImageView();
    private final List<Text> texts = new ArrayList<>();
    private final ObservableValue<Number> scale = sceneProperty()
            .flatMap(Scene::windowProperty)
            .flatMap(Window::renderScaleXProperty)
            .orElse(1.0);
    private final Consumer<PixelSurface> painter;
    private @Nullable PixelBuffer<IntBuffer> buffer;
    private boolean stale = true;

    public PixelView(Consumer<PixelSurface> painter) {
        this.painter = painter;
        image.setManaged(false);
        image.setSmooth(false);
        getChildren().add(image);
        Rectangle clip = new Rectangle();
        clip.widthProperty().bind(widthProperty());
        clip.heightProperty().bind(heightProperty());
        setClip(clip);
        setMinSize(0, 0);
        scale.addListener((_, _, _) -> requestRepaint());
    }

    public static Color toFxColor(int rgb) {
        return Color.rgb(rgb >> 16, rgb >> 8 & 0xFF, rgb & 0xFF);
    }

    public double getRenderScale() {
        return scale.getValue().doubleValue();
    }

    public Geometry getGeometry(double headerWidth) {
        return new Geometry(
                toPixels(getWidth()),
                toPixels(getHeight()),
                (int) Math.round(headerWidth * getRenderScale()),
                getRenderScale());
    }

    private int toPixels(double length) {
        return Math.max(1, (int) Math.round(length * getRenderScale()));
    }

    public FontMetrics getFontMetrics() {
        double factor = getRenderScale();
        return (codePoint, isBold) ->
                factor * glyphWidths.computeIfAbsent(isBold ? ~codePoint : codePoint, this::measureGlyph);
    }

    private double measureGlyph(int key) {
        Text sample = new Text(Character.toString(key < 0 ? ~key : key));
        sample.setFont(key < 0 ? bold : plain);
        return sample.getLayoutBounds().getWidth();
    }

    public void requestRepaint() {
        stale = true;
        requestLayout();
    }

    @Override
    protected void layoutChildren() {
        int width = toPixels(getWidth());
        int height = toPixels(getHeight());
        if (buffer == null || buffer.getWidth() != width || buffer.getHeight() != height) {
            buffer = new PixelBuffer<>(
                    width, height, IntBuffer.allocate(width * height), PixelFormat.getIntArgbPreInstance());
            image.setImage(new WritableImage(buffer));
            stale = true;
        }
        if (stale) {
            stale = false;
            image.setFitWidth(width / getRenderScale());
            image.setFitHeight(height / getRenderScale());
            PixelSurface surface = new PixelSurface(buffer.getBuffer().array(), width, height, getFontMetrics());
            buffer.updateBuffer(_ -> {
                painter.accept(surface);
                return null;
            });
            showTexts(surface.getTexts());
        }
    }

    /** Reuses the nodes that have the same text, since text layout costs more than moving a node. */
    private void showTexts(List<Surface.Text> runs) {
        while (texts.size() < runs.size()) {
            Text text = new Text();
            text.setManaged(false);
            text.setTextOrigin(VPos.CENTER);
            texts.add(text);
            getChildren().add(text);
        }
        Map<String, Deque<Text>> byWords = new HashMap<>();
        texts.forEach(text ->
                byWords.computeIfAbsent(text.getText(), _ -> new ArrayDeque<>()).add(text));
        List<Surface.Text> unplaced = new ArrayList<>();
        for (Surface.Text item : runs) {
            Deque<Text> same = byWords.get(item.text());
            if (same == null || same.isEmpty()) {
                unplaced.add(item);
            } else {
                updateTextNode(same.pop(), item);
            }
        }
        Iterator<Text> unusedNodes =
                byWords.values().stream().flatMap(Deque::stream).iterator();
        unplaced.forEach(item -> updateTextNode(unusedNodes.next(), item));
        unusedNodes.forEachRemaining(text -> text.setVisible(false));
    }

    private void updateTextNode(Text node, Surface.Text text) {
        node.setText(text.text());
        node.setFont(text.bold() ? bold : plain);
        Color color = toFxColor(text.color());
        if (!color.equals(node.getFill())) {
            node.setFill(color);
        }
        node.setLayoutX(text.x() / getRenderScale());
        node.setLayoutY(text.y() / getRenderScale());
        node.setVisible(true);
    }
}
