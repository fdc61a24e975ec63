// Makes LiquidFun's classes callable from liquidfun.rs.
#include <box2d/box2d.h>
#include <box2d/b2_particle_system.h>

struct Tank {
    b2World world;
    b2Body* walls;
    b2ParticleSystem* water;
};

extern "C" {

Tank* tank_new(b2Vec2 gravity, float radius) {
    Tank* tank = new Tank{b2World(gravity), nullptr, nullptr};
    b2BodyDef still;
    b2ParticleSystemDef water;
    water.radius = radius;
    tank->walls = tank->world.CreateBody(&still);
    tank->water = tank->world.CreateParticleSystem(&water);
    return tank;
}

void tank_free(Tank* tank) { delete tank; }

void tank_add_wall(Tank* tank, b2Vec2 center, b2Vec2 half) {
    b2PolygonShape box;
    box.SetAsBox(half.x, half.y, center, 0);
    tank->walls->CreateFixture(&box, 0);
}

void tank_add_particle(Tank* tank, b2Vec2 place, bool has_static_pressure) {
    b2ParticleDef particle;
    particle.position = place;
    if (has_static_pressure) particle.flags |= b2_staticPressureParticle;
    tank->water->CreateParticle(particle);
}

void tank_step(Tank* tank, float time, int iterations) { tank->world.Step(time, 1, 1, iterations); }

b2Vec2* tank_places(Tank* tank) { return tank->water->GetPositionBuffer(); }

b2Vec2* tank_velocities(Tank* tank) { return tank->water->GetVelocityBuffer(); }
}
