#include "tui/screen/canvas.h"

#include <curses.h>
#include <langinfo.h>
#include <string.h>

typedef struct {
    short rich;
    short basic;
    attr_t without_colour;
} TerminalColour;

static const TerminalColour foregrounds[N_FOREGROUNDS] = {
    [FG_TEXT] = {253, COLOR_WHITE, A_NORMAL},   [FG_FAINT] = {245, COLOR_WHITE, A_NORMAL},
    [FG_FIRST] = {81, COLOR_CYAN, A_NORMAL},    [FG_SECOND] = {209, COLOR_RED, A_NORMAL},
    [FG_ACCENT] = {221, COLOR_YELLOW, A_BOLD},  [FG_GOOD] = {120, COLOR_GREEN, A_BOLD},
    [FG_WARNING] = {210, COLOR_YELLOW, A_BOLD},
};

/* The page has a background of its own, so that text reads well under a light theme too. */
static const TerminalColour backgrounds[N_BACKGROUNDS] = {
    [BG_PAGE] = {234, COLOR_BLACK, A_NORMAL}, [BG_BAR] = {237, COLOR_BLUE, A_REVERSE},
    [BG_FOCUS] = {25, COLOR_BLUE, A_REVERSE}, [BG_OPEN] = {237, COLOR_BLACK, A_NORMAL},
    [BG_LAST] = {239, COLOR_BLACK, A_NORMAL}, [BG_WINNING] = {22, COLOR_GREEN, A_REVERSE},
    [BG_FIRST] = {17, COLOR_BLACK, A_NORMAL}, [BG_SECOND] = {52, COLOR_BLACK, A_NORMAL},
};

static short pair_of(Foreground fg, Background bg)
{
    return (short)(1 + bg * N_FOREGROUNDS + fg);
}

static Palette start_palette(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() == ERR ||
        COLOR_PAIRS <= N_FOREGROUNDS * N_BACKGROUNDS)
        return PALETTE_NONE;
    /* On direct-colour terminals, which have more, the numbers are not the usual 256. */
    gboolean is_rich = COLORS == 256;
    for (Background bg = 0; bg < N_BACKGROUNDS; bg++) {
        for (Foreground fg = 0; fg < N_FOREGROUNDS; fg++) {
            short basic = bg == BG_WINNING ? COLOR_BLACK : foregrounds[fg].basic;
            init_pair(pair_of(fg, bg), is_rich ? foregrounds[fg].rich : basic,
                      is_rich ? backgrounds[bg].rich : backgrounds[bg].basic);
        }
    }
    bkgd(COLOR_PAIR(pair_of(FG_TEXT, BG_PAGE)));
    return is_rich ? PALETTE_RICH : PALETTE_BASIC;
}

void canvas_init(Canvas *canvas)
{
    canvas->palette = start_palette();
    canvas->has_unicode = g_str_equal(nl_langinfo(CODESET), "UTF-8");
    canvas->click_areas = g_array_new(FALSE, FALSE, sizeof(ClickArea));
}

void canvas_clear(Canvas *canvas)
{
    g_clear_pointer(&canvas->click_areas, g_array_unref);
}

Rect canvas_begin(Canvas *canvas)
{
    g_array_set_size(canvas->click_areas, 0);
    erase();
    return (Rect){0, 0, LINES, COLS};
}

const char *canvas_glyph(const Canvas *canvas, const char *unicode, const char *ascii)
{
    return canvas->has_unicode ? unicode : ascii;
}

static void use_style(const Canvas *canvas, Style style)
{
    attr_t attributes = style.is_bold ? A_BOLD : A_NORMAL;
    if (canvas->palette == PALETTE_NONE)
        attributes |= foregrounds[style.fg].without_colour | backgrounds[style.bg].without_colour;
    else
        attributes |= COLOR_PAIR(pair_of(style.fg, style.bg));
    attrset(attributes);
}

void canvas_fill(const Canvas *canvas, Rect rect, Background bg)
{
    g_autofree char *blanks = g_strnfill(MAX(rect.width, 0), ' ');
    for (int row = 0; row < rect.height; row++)
        canvas_text(canvas, rect.top + row, rect.left, (Style){.bg = bg}, blanks);
}

/* Every character that we draw is one column wide. */
static int text_width(const char *text)
{
    return (int)g_utf8_strlen(text, -1);
}

static int put(const Canvas *canvas, Rect rect, Style style, const char *text)
{
    int width = MIN(text_width(text), MIN(rect.width, COLS - rect.left));
    if (width <= 0 || rect.height <= 0)
        return rect.left;
    use_style(canvas, style);
    mvaddnstr(rect.top, rect.left, text, (int)(g_utf8_offset_to_pointer(text, width) - text));
    return rect.left + width;
}

int canvas_text(const Canvas *canvas, int row, int column, Style style, const char *text)
{
    return put(canvas, (Rect){row, column, 1, COLS}, style, text);
}

void canvas_clipped(const Canvas *canvas, Rect rect, Style style, const char *text)
{
    put(canvas, rect, style, text);
    if (text_width(text) > rect.width && rect.width > 0) {
        rect.left += rect.width - 1;
        put(canvas, rect, style, canvas_glyph(canvas, "…", "~"));
    }
}

void canvas_centred(const Canvas *canvas, Rect rect, Style style, const char *text)
{
    int margin = MAX(rect.width - text_width(text), 0) / 2;
    rect.left += margin;
    rect.width -= margin;
    canvas_clipped(canvas, rect, style, text);
}

GStrv wrap_text(const char *text, int width)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    size_t most = MAX(width, 1);
    while (*text) {
        size_t length = strcspn(text, "\n");
        if (length > most) {
            const char *space = memrchr(text, ' ', most + 1);
            length = space && space > text ? (size_t)(space - text) : most;
        }
        g_autofree char *line = g_strndup(text, length);
        g_strv_builder_add(lines, line);
        text += length;
        text += *text == ' ' || *text == '\n';
    }
    return g_strv_builder_end(lines);
}

int wrapped_height(const char *text_or_null, int width)
{
    g_auto(GStrv) lines = wrap_text(text_or_null ? text_or_null : "", width);
    return (int)g_strv_length(lines);
}

int canvas_paragraph(const Canvas *canvas, Rect rect, Style style, const char *text,
                     gboolean is_centred)
{
    g_auto(GStrv) lines = wrap_text(text, rect.width);
    int row = 0;
    for (; lines[row] && row < rect.height; row++)
        (is_centred ? canvas_centred : canvas_clipped)(canvas, rect_row(rect, row), style,
                                                       lines[row]);
    return row;
}

void canvas_frame(const Canvas *canvas, Rect rect, Style style)
{
    static const char *const unicode[3][3] = {{"╭", "─", "╮"}, {"│", " ", "│"}, {"╰", "─", "╯"}};
    static const char *const ascii[3][3] = {{"+", "-", "+"}, {"|", " ", "|"}, {"+", "-", "+"}};
    for (int y = 0; y < rect.height; y++) {
        int band = (y > 0) + (y == rect.height - 1);
        for (int x = 0; x < rect.width; x++) {
            int side = (x > 0) + (x == rect.width - 1);
            canvas_text(canvas, rect.top + y, rect.left + x, style,
                        canvas_glyph(canvas, unicode[band][side], ascii[band][side]));
        }
    }
}

int canvas_button(Canvas *canvas, int row, int column, const char *label, int key,
                  gboolean has_focus)
{
    g_autofree char *text = g_strdup_printf("[ %s ]", label);
    Background resting = canvas->palette == PALETTE_RICH ? BG_LAST : BG_PAGE;
    Style style = {FG_TEXT, has_focus ? BG_FOCUS : resting, has_focus};
    int end = canvas_text(canvas, row, column, style, text);
    canvas_on_click(canvas, (Rect){row, column, 1, end - column}, CLICK_KEY, key);
    return end;
}

void canvas_on_click(Canvas *canvas, Rect rect, ClickKind kind, int value)
{
    ClickArea click = {rect, kind, value};
    g_array_append_val(canvas->click_areas, click);
}

ClickArea canvas_click_at(const Canvas *canvas, int row, int column)
{
    for (guint i = canvas->click_areas->len; i-- > 0;) {
        ClickArea click = g_array_index(canvas->click_areas, ClickArea, i);
        if (row >= click.rect.top && row < click.rect.top + click.rect.height &&
            column >= click.rect.left && column < click.rect.left + click.rect.width)
            return click;
    }
    return (ClickArea){.kind = CLICK_NOTHING};
}
