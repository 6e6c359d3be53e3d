package sightline.timeline.draw;

/** The pixels {@code [left, right)} × {@code [top, bottom)}. */
public record PixelRect(int left, int top, int right, int bottom) {
    public int getWidth() {
        return right - left;
    }

    public int getHeight() {
        return bottom - top;
    }

    public int getMiddleY() {
        return (top + bottom) / 2;
    }

    public boolean isEmpty() {
        return right <= left || bottom <= top;
    }

    public boolean containsPoint(double x, double y) {
        return x >= left && x < right && y >= top && y < bottom;
    }

    public PixelRect intersect(PixelRect other) {
        return new PixelRect(
                Math.max(left, other.left),
                Math.max(top, other.top),
                Math.min(right, other.right),
                Math.min(bottom, other.bottom));
    }

    public PixelRect expandBy(int margin) {
        return new PixelRect(left - margin, top - margin, right + margin, bottom + margin);
    }

    public PixelRect withX(int newLeft, int newRight) {
        return new PixelRect(newLeft, top, newRight, bottom);
    }

    public PixelRect withY(int newTop, int newBottom) {
        return new PixelRect(left, newTop, right, newBottom);
    }
}
