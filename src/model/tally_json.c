#include "model/tally_json.h"

void tally_put_json(JsonWriter *json, const Tally *tally)
{
    json_put_int(json, "played", (gint64)tally->played);
    json_put_int(json, "wins", (gint64)tally->wins);
    json_put_int(json, "losses", (gint64)tally->losses);
    json_put_int(json, "ties", (gint64)tally->ties);
}
