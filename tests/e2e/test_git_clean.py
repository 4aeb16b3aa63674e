"""`git clean -x` deletes the hook files, since git ignores them."""

from tests.rigs.world import HOOK_FILES, until


def present(project):
    return [client for client, name in HOOK_FILES.items() if (project.path / name).exists()]


def test_the_bot_puts_them_back_until_the_project_is_removed(world):
    project = world.project()
    before = [project.read(name) for name in HOOK_FILES.values()]
    world.start()
    project.git("clean", "-fdxq")
    until(lambda: len(present(project)) == 2)
    assert [project.read(name) for name in HOOK_FILES.values()] == before

    world.hqbot("remove", "demo")
    world.stop()
    assert present(project) == []
