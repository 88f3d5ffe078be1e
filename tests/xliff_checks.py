"""The published XLIFF schemas, and what pre-translation must leave alone."""

from functools import cache

from lxml import etree


class LocalSchemas(etree.Resolver):
    def __init__(self, folder):
        self.xml = folder / "xliff-2.0/informativeCopiesOf3rdPartySchemas/w3c/xml.xsd"

    def resolve(self, url, public_id, context):
        return self.resolve_filename(str(self.xml), context) if url.endswith("/xml.xsd") else None


@cache
def schemas(folder):
    parser = etree.XMLParser()
    parser.resolvers.add(LocalSchemas(folder))
    names = [
        "xliff-1.2/xliff-core-1.2-strict.xsd",
        "xliff-1.2/xliff-core-1.2-transitional.xsd",
        "xliff-2.0/xliff_core_2.0.xsd",
        "xliff-2.0/modules/matches.xsd",
        "xliff-2.2/matches.xsd",
    ]
    return [etree.XMLSchema(etree.parse(folder / name, parser)) for name in names]


def all_but_translations(content):
    root = etree.fromstring(content)
    etree.strip_elements(root, "{*}target", with_tail=False)
    for node in root.xpath("//*[starts-with(@origin, 'tashih:') or @from='tashih' or @category='tashih']"):
        node.tag = "ours"
    etree.strip_elements(root, "ours", with_tail=False)
    marks = {"approved", "state", "subState", "{MQXliff}status", "trgLang", "target-language"}
    own_marks = {"segment": {"id"}, "seg": {"conf", "origin", "origin-system", "percent"}}
    found = []
    for node in root.iter():
        name = str(node.tag).rpartition("}")[2]
        attributes = {
            key: value for key, value in node.items() if key not in marks | own_marks.get(name, set())
        }
        if name not in ("matches", "notes"):
            found.append((node.tag, attributes, (node.text or "").strip(), (node.tail or "").strip()))
    return found


def without_targets(path):
    tree = etree.parse(path)
    for target in tree.xpath("//*[local-name()='target'][not(contains('alt-trans match', local-name(..)))]"):
        target.getparent().remove(target)
    return etree.tostring(tree)


def assert_only_translations_changed(shared, path, content, output):
    assert all_but_translations(output) == all_but_translations(content), path
    for schema in schemas(shared / "formats/schemas"):
        if schema.validate(etree.fromstring(content)):
            assert schema.validate(etree.fromstring(output)), (path, schema.error_log)
