#include "model/tally_json.h"

void tally_put_json(JsonBuilder *builder, const Tally *tally)
{
    json_put_int(builder, "played", (gint64)tally->played);
    json_put_int(builder, "wins", (gint64)tally->wins);
    json_put_int(builder, "losses", (gint64)tally->losses);
    json_put_int(builder, "ties", (gint64)tally->ties);
}
