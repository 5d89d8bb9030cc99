"""From a phrase and a period to a report's figure, or to none. It learns from XBRL tags, and reads none."""
