"""From a Pydantic model to the React component, across a FastAPI service and its front end."""

import pytest

from recon_tasks.query.export import plain

BADGE = "frontend/src/components/UserBadge.tsx::UserBadge"


@pytest.fixture
def board(sandbox):
    assert not sandbox.copy_fixture("fullstack").build().problems
    return sandbox


def requests(sandbox):
    edges = [edge for edge in sandbox.export()["edges"] if edge["kind"] == "requests"]
    return {e["source"].partition("::")[2]: e["target"].partition("::")[2] for e in edges}


def test_requests_follow_the_python_routes(board):
    tasks = {
        "listTasks": "GET /api/tasks",
        "createTask": "POST /api/tasks",
        "completeTask": "POST /api/tasks/{task_id}/complete",
    }
    assert requests(board) == tasks | {"UserBadge": "GET /api/users/{user_id}"}

    mount = 'app.include_router(users.router, prefix="/api")'
    board.replace("backend/app/routers/users.py", '"/users"', '"/api/users"')
    for old, new, is_served in ((mount, "# none", False), ("# none", mount[:31] + ")", True)):
        board.replace("backend/app/main.py", old, new)
        board.build()
        assert ("UserBadge" in requests(board)) == is_served
        board.assert_equals_first_build()


def test_impact_of_a_field_reaches_the_component(board):
    email = str(plain(board.project.impact("backend/app/models.py::User.email", depth=10)))
    assert BADGE in email
    assert "createTask" not in email
    title = str(plain(board.project.impact("backend/app/models.py::TaskDraft.title", depth=10)))
    assert "frontend/src/components/NewTask.tsx::NewTask" in title
    assert BADGE not in title
